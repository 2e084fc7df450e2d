// Dragging, pinching, scrolling and keys on the stage, as moves of the camera.

import { stageSize } from "../draw/loop.js";
import { cursor } from "../draw/probe.js";
import { spanOf } from "../draw/scene.js";
import { type Camera, cameraName, confined, INITIAL } from "../state/state.js";
import { setPlaying, state, update } from "../state/store.js";
import { ARROWS } from "./keys.js";

/** Pixels from the middle of the stage. */
type Place = readonly [x: number, y: number];

const MIDDLE: Place = [0, 0];

/** Brings what is at `from` to `to`, and magnifies it. */
function move(from: Place, to: Place, magnification: number): void {
  const name = cameraName(state.value);
  const [x, y, span] = state.value[name];
  const side = Math.min(...stageSize.value);
  const [, , next] = confined(name, [x, y, span / magnification]);
  // On a mesh, a drag across the stage is half a turn.
  const before = name === "orbit" ? -0.5 / side : spanOf(state.value) / side;
  const after = name === "orbit" ? before : (before * next) / span;
  const camera: Camera = [
    x + from[0] * before - to[0] * after,
    y + from[1] * before - to[1] * after,
    next,
  ];
  update({ [name]: confined(name, camera) }, "camera");
}

export const zoom = (magnification: number): void => move(MIDDLE, MIDDLE, magnification);

export function resetCamera(): void {
  const name = cameraName(state.value);
  update({ [name]: INITIAL[name] });
}

export function placeOf(event: MouseEvent, element: Element): Place {
  const { left, top, width, height } = element.getBoundingClientRect();
  return [event.clientX - left - width / 2, event.clientY - top - height / 2];
}

function onKey(event: KeyboardEvent): void {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const arrow = ARROWS[event.key];
  if (arrow) move([40 * arrow[0], 40 * arrow[1]], MIDDLE, 1);
  else if (event.key === "+" || event.key === "=") zoom(1.25);
  else if (event.key === "-") zoom(0.8);
  else if (event.key === "0") resetCamera();
  else if (event.key === " ") setPlaying(!state.value.playing);
  else return;
  cursor.value = MIDDLE;
  event.preventDefault();
}

export function listenForGestures(element: HTMLElement): void {
  const held = new Map<number, Place>();
  /** The middle of the first two fingers, and how far apart they are. */
  function grip(): [Place, number] {
    const [a = MIDDLE, b = a] = held.values();
    return [[(a[0] + b[0]) / 2, (a[1] + b[1]) / 2], Math.hypot(a[0] - b[0], a[1] - b[1]) || 1];
  }

  element.onpointerdown = (event) => {
    if (event.button !== 0) return;
    element.setPointerCapture(event.pointerId);
    held.set(event.pointerId, placeOf(event, element));
    cursor.value = placeOf(event, element);
  };
  element.onpointermove = (event) => {
    cursor.value = placeOf(event, element);
    if (!held.has(event.pointerId)) return;
    const [from, before] = grip();
    held.set(event.pointerId, cursor.value);
    const [to, after] = grip();
    move(from, to, after / before);
  };
  element.onpointerup = element.onpointercancel = (event) => held.delete(event.pointerId);
  // A finger's probe stays where it was lifted.
  element.onpointerleave = (event) => {
    if (event.pointerType !== "touch") cursor.value = MIDDLE;
  };
  element.onkeydown = onKey;

  const onWheel = (event: WheelEvent): void => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === event.DOM_DELTA_PIXEL ? 1 : 20);
    const at = placeOf(event, element);
    // A pinch on a touchpad comes as a slow scroll with Ctrl.
    move(at, at, Math.exp(-pixels * (event.ctrlKey ? 0.008 : 0.0015)));
  };
  element.addEventListener("wheel", onWheel, { passive: false });
}
