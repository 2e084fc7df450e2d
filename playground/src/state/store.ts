// The present state, its history, and the address bar that mirrors it.

import { batch, computed, signal } from "@preact/signals";
import { fract, rounded } from "../maths.js";
import { decode, encode } from "./link.js";
import { notify } from "./notice.js";
import { INITIAL, type State } from "./state.js";

/** Changes to the same fields within this many milliseconds are one step of undo. */
const GESTURE = 700;
const MAX_UNDO = 200;
/** Safari refuses more than about three changes of address a second. */
const ADDRESS_INTERVAL = 350;
const LOOP_SECONDS = 12;

const present = signal(INITIAL);
const past = signal<readonly State[]>([]);
const future = signal<readonly State[]>([]);
const clock = signal(0);
let gesture = { name: "", time: 0 };
let addressTimer: number | undefined;

export const state = computed(() => present.value);
export const phase = computed(() => (present.value.playing ? clock.value : present.value.phase));
export const canUndo = computed(() => past.value.length > 0);
export const canRedo = computed(() => future.value.length > 0);
/** The state as the last link gave it. */
export const linked = signal(INITIAL);

/** Changes the state. Calls that follow closely with the same `gesture` are undone together. */
export function update(change: Partial<State>, name = ""): void {
  const time = performance.now();
  batch(() => {
    if (name === "" || name !== gesture.name || time - gesture.time > GESTURE) {
      past.value = [...past.value.slice(-MAX_UNDO), present.value];
    }
    gesture = { name, time };
    future.value = [];
    show({ ...present.value, ...change });
  });
}

function step(from: typeof past, to: typeof past): void {
  const next = from.value.at(-1);
  if (next === undefined) return;
  batch(() => {
    from.value = from.value.slice(0, -1);
    to.value = [...to.value, present.value];
    gesture = { name: "", time: 0 };
    show({ ...next, playing: present.value.playing });
  });
}

export const undo = (): void => step(past, future);
export const redo = (): void => step(future, past);

export function setPlaying(playing: boolean): void {
  const now = rounded(phase.value, 4);
  batch(() => {
    clock.value = now;
    show({ ...present.value, playing, phase: now });
  });
}

export function advance(seconds: number): void {
  clock.value = fract(clock.value + seconds / LOOP_SECONDS);
}

export const link = (): string => new URL(`#${encode(present.value)}`, location.href).href;

function show(next: State): void {
  present.value = next;
  if (addressTimer === undefined) writeAddress();
}

/** At once, and again after the interval if there is news. */
function writeAddress(): void {
  const written = present.value;
  history.replaceState(null, "", link());
  addressTimer = setTimeout(() => {
    addressTimer = undefined;
    if (present.value !== written) writeAddress();
  }, ADDRESS_INTERVAL);
}

function readAddress(): void {
  const { state: read, problem } = decode(location.hash.slice(1));
  const isCalm = matchMedia("(prefers-reduced-motion: reduce)").matches;
  clearTimeout(addressTimer);
  addressTimer = undefined;
  batch(() => {
    present.value = linked.value = { ...read, playing: read.playing && !isCalm };
    clock.value = read.phase;
    notify(problem);
  });
}

export function followAddress(): void {
  readAddress();
  addEventListener("hashchange", () => {
    past.value = [...past.value, present.value];
    readAddress();
  });
}
