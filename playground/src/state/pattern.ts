// The noise view's state, as the engine's options.

import { catalog, type Identity, type Options, Worley } from "worley";
import { densityOptions } from "./density.js";
import type { State } from "./state.js";

/** Every option but the phase, which belongs to the clock. */
export const OPTIONS = catalog.options.filter((option) => option.name !== "phase");

export const optionText = (state: State, name: string): string =>
  state.options.get(name) ?? OPTIONS.find((option) => option.name === name)?.default ?? "";

export const optionNumber = (state: State, name: string): number => Number(optionText(state, name));

export const dimensionsOf = (state: State): 2 | 3 => (state.slice ? 3 : 2);

/** The position in the pattern of a place on the plane that is shown. */
export const onSlice = (state: State, x: number, y: number): [number, number, ...number[]] =>
  state.slice ? [x, y, state.z] : [x, y];

export function patternOptions(state: State, phase: number): Options {
  const options: Record<string, unknown> = {};
  for (const [name, text] of state.options) {
    const camelCase = name.replace(/-(.)/, (_, letter: string) => letter.toUpperCase());
    options[camelCase] = Number.isNaN(Number(text)) ? text : Number(text);
  }
  if (state.animate) options.phase = phase;
  if (state.tiling) options.period = Array(dimensionsOf(state)).fill(state.period);
  return { ...options, ...densityOptions(state) };
}

/** Whether a value is an id, which is shown as a colour. */
export const isIdentity = (value: string): value is Identity =>
  catalog.identities.some((name) => name === value);

/** Whether a value varies inside a cell, and so has a slope. */
export const isDistance = (value: string): boolean =>
  !isIdentity(value) && value !== "random" && value !== "size";

/** The axis of the slope on show, if the value has one. */
export const shownSlope = ({ value, slope }: State): "x" | "y" | undefined =>
  isDistance(value) && slope !== "" ? slope : undefined;

/** Throws the engine's objection, if it has one. */
export function checkPattern(state: State): void {
  const pattern = new Worley(patternOptions(state, 0));
  try {
    const nowhere = { points: [], dimensions: dimensionsOf(state) };
    if (isIdentity(state.value)) pattern.ids(nowhere, state.value);
    else pattern.fill(nowhere, state.value);
  } finally {
    pattern.free();
  }
}

export const needsEuclidean = (value: string): boolean =>
  ["edge", "round", "neighbor", "crack"].includes(value);

/** Whether an option has any effect beside the others. */
export function applies(state: State, name: string): boolean {
  const { value } = state;
  const isLayered = !isIdentity(value) && value !== "size";
  const layout = optionText(state, "layout");
  switch (name) {
    case "jitter":
    case "phase":
      return layout !== "spaced";
    case "points":
      return layout !== "spaced" && state.density === 1;
    case "density":
      return layout === "grid" && optionNumber(state, "points") === 1;
    case "variety":
      return optionText(state, "metric") === "euclidean";
    case "smoothness":
      return value === "round" || value === "smooth";
    case "octaves":
      return isLayered;
    case "lacunarity":
    case "gain":
      return isLayered && optionNumber(state, "octaves") > 1;
    case "warp-frequency":
    case "warp-octaves":
      return optionNumber(state, "warp") > 0;
    default:
      return true;
  }
}

/** Roughly the work for each sample, where plain F1 is 1. */
export function patternCost(state: State): number {
  const factors = [
    optionNumber(state, "octaves"),
    optionNumber(state, "points"),
    ["poisson", "spaced"].includes(optionText(state, "layout")) ? 2 : 1,
    optionNumber(state, "variety") > 0 ? 2 : 1,
    state.density > 1 ? 4 : 1,
    optionText(state, "metric").startsWith("minkowski") ? 4 : 1,
    state.slice ? 3 : 1,
  ];
  return factors.reduce((product, factor) => product * factor);
}
