// What the stage should show now.

import { computed, effect, signal } from "@preact/signals";
import type { Options, Recipe, Value } from "worley";
import { droppedMesh } from "../files/mesh.js";
import { recipe } from "../state/look.js";
import { messageOf, notify } from "../state/notice.js";
import { dimensionsOf, isIdentity, patternOptions, shownSlope } from "../state/pattern.js";
import type { State } from "../state/state.js";
import { phase, state } from "../state/store.js";
import { Helper, latestOnly } from "../worker/helper.js";
import type { MeshData } from "../worker/mesh.js";
import { previews } from "./previews.js";

export interface Scene {
  state: State;
  phase: number;
  recipe: Recipe;
  images: typeof previews.value;
  mesh: MeshData | null;
  /** The noise's values that are black and white. */
  range: readonly [number, number];
  /** Whether the range is still that of earlier settings. */
  isStale: boolean;
}

export type Size = readonly [width: number, height: number];

/** How a painter says that its canvas has a new picture. */
export type Present = (canvas: HTMLCanvasElement) => void;

/** A way to draw scenes. */
export interface Painter {
  /** Does a frame's worth of work, and says whether the picture is finished. */
  paint(scene: Scene, size: Size): boolean;
}

/** Answers questions about the pattern, which with many octaves can take seconds. */
export const analyst = new Helper();

export const isAnimated = computed(() =>
  state.value.view === "noise" ? state.value.animate : recipe.value.about.isAnimated,
);

const shownPhase = computed(() => (isAnimated.value ? phase.value : 0));

/** The arguments of the range that is needed, as text so that equal ones are equal. */
const rangeWanted = computed(() => {
  const now = state.value;
  if (now.view !== "noise" || isIdentity(now.value)) return "";
  const pattern = { ...patternOptions(now, 0), seed: 0 };
  return JSON.stringify([pattern, now.value, dimensionsOf(now), shownSlope(now) !== undefined]);
});

const rangeFound = signal<{ key: string; range: Scene["range"] }>({ key: "", range: [0, 1] });

const findRange = latestOnly(async (key: string) => {
  const request: [Options, Value, 2 | 3, boolean] = JSON.parse(key);
  try {
    rangeFound.value = { key, range: await analyst.run((jobs) => jobs.range(...request)) };
  } catch (error) {
    notify(`The noise's range is unknown: ${messageOf(error)}`);
  }
});

effect(() => {
  if (rangeWanted.value !== "") findRange(rangeWanted.value);
});

export const scene = computed(
  (): Scene => ({
    state: state.value,
    phase: shownPhase.value,
    recipe: recipe.value,
    images: previews.value,
    mesh: droppedMesh.value,
    range: rangeFound.value.range,
    isStale: rangeWanted.value !== "" && rangeWanted.value !== rangeFound.value.key,
  }),
);

/** How many tiles or cells the stage's shorter side spans. */
export const spanOf = (now: State): number =>
  now.view === "noise" ? now.field[2] : now.tile[2] * (now.preview === "tiled" ? 3 : 1);
