// The present state, its history, and the address bar that mirrors it.

import { batch, computed, signal } from "@preact/signals";
import { fract, rounded } from "../maths.js";
import { decode, encode } from "./link.js";
import { notify } from "./notice.js";
import { keep, ownOf } from "./saved.js";
import { INITIAL, LOOP_SECONDS, type State } from "./state.js";

/** Changes to the same fields within this many milliseconds are one step of undo. */
const GESTURE = 700;
const MAX_UNDO = 200;
/** Safari refuses more than about three changes of address a second. */
const ADDRESS_INTERVAL = 350;
/** The address can lag by that long, so a reload reads the last state from this item instead. */
const LAST_STATE = "worley-playground-state";

/** A step of the history holds only the fields that it changes, so a pause outlasts an undo. */
type Change = Partial<State>;

const present = signal(INITIAL);
const past = signal<readonly Change[]>([]);
const future = signal<readonly Change[]>([]);
const clock = signal(0);
let gesture = { name: "", time: 0 };
let addressTimer: number | undefined;

export const state = computed(() => present.value);
export const phase = computed(() => (present.value.playing ? clock.value : present.value.phase));
export const canUndo = computed(() => past.value.length > 0);
export const canRedo = computed(() => future.value.length > 0);
/** The state as the last link gave it. */
export const linked = signal(INITIAL);

/** The change that would take this one back. */
const reverseOf = (change: Change): Change =>
  Object.fromEntries(Object.keys(change).map((key) => [key, present.value[key as keyof State]]));

/** Notes in the history a change that is about to be made. */
function record(change: Change, name: string): void {
  const time = performance.now();
  const goesOn = name !== "" && name === gesture.name && time - gesture.time <= GESTURE;
  past.value = goesOn
    ? past.value.with(-1, { ...reverseOf(change), ...past.value.at(-1) })
    : [...past.value.slice(-MAX_UNDO), reverseOf(change)];
  future.value = [];
  gesture = { name, time };
}

/** Changes the state. Calls that follow closely with the same `gesture` are undone together. */
export function update(change: Change, name = ""): void {
  batch(() => {
    record(change, name);
    apply(change);
  });
}

function step(from: typeof past, to: typeof past): void {
  const change = from.value.at(-1);
  if (change === undefined) return;
  batch(() => {
    from.value = from.value.slice(0, -1);
    to.value = [...to.value, reverseOf(change)];
    gesture = { name: "", time: 0 };
    apply(change);
  });
}

export const undo = (): void => step(past, future);
export const redo = (): void => step(future, past);

export function setPlaying(playing: boolean): void {
  const now = rounded(phase.value, 4);
  batch(() => {
    clock.value = now;
    apply({ playing, phase: now });
  });
}

export function advance(seconds: number): void {
  clock.value = fract(clock.value + seconds / LOOP_SECONDS);
}

export const link = (): string => new URL(`#${encode(present.value)}`, location.href).href;

function apply(change: Change): void {
  present.value = { ...present.value, ...change };
  keep(present.value);
  if (addressTimer === undefined) writeAddress();
}

/** At once, and again after the interval if there is news. */
function writeAddress(): void {
  const written = present.value;
  history.replaceState(written.own?.id, "", link());
  addressTimer = setTimeout(() => {
    addressTimer = undefined;
    if (present.value !== written) writeAddress();
  }, ADDRESS_INTERVAL);
}

function openLink(fragment: string, isUndoable: boolean): void {
  const { state: read, problem } = decode(fragment);
  const own = read.recipe === null ? undefined : ownOf(read, history.state);
  const { playing, ...change } = { ...read, own };
  const isCalm = matchMedia("(prefers-reduced-motion: reduce)").matches;
  clearTimeout(addressTimer);
  addressTimer = undefined;
  batch(() => {
    if (isUndoable) record(change, "");
    present.value = linked.value = { ...change, playing: playing && !isCalm };
    clock.value = read.phase;
    notify(problem);
    keep(present.value);
  });
}

/** The tab's own storage, unless the browser has closed it to this page. */
function tabStorage(): Storage | undefined {
  try {
    return sessionStorage;
  } catch {
    return undefined;
  }
}

export function followAddress(): void {
  const [arrival] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  const last = arrival?.type === "reload" ? tabStorage()?.getItem(LAST_STATE) : null;
  tabStorage()?.removeItem(LAST_STATE);
  if (last) history.replaceState(history.state, "", `#${last}`);
  openLink(location.hash.slice(1), false);

  addEventListener("hashchange", () => openLink(location.hash.slice(1), true));
  addEventListener("pagehide", () => {
    if (present.value !== linked.value) tabStorage()?.setItem(LAST_STATE, encode(present.value));
  });
}
