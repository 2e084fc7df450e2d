// Picks the painter, and gives it a turn on every frame.

import { computed, effect, signal } from "@preact/signals";
import { recipe } from "../state/look.js";
import { messageOf, notify } from "../state/notice.js";
import { optionText, patternCost } from "../state/pattern.js";
import { hasLamp, type State } from "../state/state.js";
import { advance, linked, state } from "../state/store.js";
import { CpuPainter } from "./cpu.js";
import { GpuPainter } from "./gpu.js";
import { isAnimated, type Size, scene, spanOf } from "./scene.js";

/** Each pixel takes 72 bytes of the GPU's memory. */
const MAX_PIXELS = 2.5e6;
/** A shader past these can hold up a weak GPU, and with it the whole browser. */
const HEAVY = { recipeCost: 24, searches: 6, recipeLength: 4000, patternCost: 48 };

/** The stage's size in CSS pixels. */
export const stageSize = signal<Size>([1, 1]);
/** Pixels for each cell or tile. */
export const scaleOf = (state: State): number => Math.min(...stageSize.value) / spanOf(state);
export const isBusy = signal(true);

const trouble = signal<"missing" | "lost" | "refused" | null>(null);
/** Whether the state may hold a stranger's shader that the user has not agreed to run. */
const isWary = signal(false);

effect(() => {
  isWary.value = linked.value.recipe !== null || linked.value.options.size > 0;
});

function isHeavy(): boolean {
  if (state.value.view === "noise") {
    return !suitsEngine(state.value) && patternCost(state.value) > HEAVY.patternCost;
  }
  if (state.value.recipe === null) return false;
  const { about, source } = recipe.value;
  // A driver inlines each search, and its time to compile grows faster than their number.
  return (
    about.cost > HEAVY.recipeCost ||
    about.searches > HEAVY.searches ||
    source.length > HEAVY.recipeLength
  );
}

/** Why the CPU is drawing, if it is. */
export const cpuReason = computed(
  () => trouble.value ?? (isWary.value && isHeavy() ? "heavy" : null),
);

/** Call before opening a recipe that may be a stranger's. */
export function beWary(): void {
  isWary.value = true;
}

export function retryGpu(): void {
  isWary.value = false;
  if (trouble.value === "refused") trouble.value = null;
}

/** The engine places these points once, where a shader would for each pixel, at 100 times the cost. */
const suitsEngine = (now: State): boolean =>
  now.view === "noise" && (now.density > 1 || optionText(now, "layout") === "spaced");

const isMoving = (): boolean => state.value.playing && isAnimated.value;

const pixelSize = computed((): Size => {
  const [width, height] = stageSize.value;
  const scale = Math.min(devicePixelRatio, Math.sqrt(MAX_PIXELS / (width * height)));
  return [Math.max(1, Math.round(width * scale)), Math.max(1, Math.round(height * scale))];
});

/** Keeps a canvas with the scene on it inside `holder`, for as long as the page lasts. */
export function startPainting(holder: HTMLElement): void {
  const canvas = document.createElement("canvas");
  const gl = GpuPainter.context(canvas);
  const present = (drawn: HTMLCanvasElement): void => {
    if (holder.firstChild !== drawn) holder.replaceChildren(drawn);
  };
  const cpu = new CpuPainter(present);
  let gpu: GpuPainter | undefined;
  if (gl === null) trouble.value = "missing";

  canvas.addEventListener("webglcontextlost", (event) => {
    // This asks for the context back.
    event.preventDefault();
    gpu?.dispose();
    gpu = undefined;
    trouble.value = "lost";
    notify("The GPU was lost. The CPU is drawing until it comes back.");
  });
  canvas.addEventListener("webglcontextrestored", () => {
    trouble.value = null;
    // A heavy shader may be what lost it.
    beWary();
    notify(null);
  });

  function paint(): boolean {
    if (gl !== null && cpuReason.value === null) gpu ??= new GpuPainter(gl, present);
    // The engine is many times as fast as emulated WebGL, which matters while the picture moves.
    const needsGpu = hasLamp(state.value) || (state.value.view === "looks" && state.value.endless);
    const isOutrun = gpu?.isSlow() && isMoving() && !needsGpu;
    const suitsGpu = cpuReason.value === null && !isOutrun && !suitsEngine(state.value);
    const painter = (suitsGpu && gpu) || cpu;
    (painter === cpu ? gpu : cpu)?.rest();
    return painter.paint(scene.value, pixelSize.value) && !scene.value.isStale;
  }

  let lastTime = performance.now();
  requestAnimationFrame(function frame(time) {
    requestAnimationFrame(frame);
    if (isMoving()) advance(Math.min(time - lastTime, 250) / 1000);
    lastTime = time;
    try {
      isBusy.value = !paint();
    } catch (error) {
      if (gl?.isContextLost()) return;
      gpu?.dispose();
      gpu = undefined;
      trouble.value = "refused";
      notify(
        `The GPU refused this shader, so the CPU is drawing. ${messageOf(error).slice(0, 200)}`,
      );
    }
  });
  effect(() => {
    if (scene.value) isBusy.value = true;
  });
}
