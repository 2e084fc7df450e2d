// The noise view's state, as the engine's options.

import { catalog, type Options, Worley } from "worley";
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
  return options;
}

/** Throws the engine's objection, if it has one. */
export function checkPattern(state: State): void {
  const pattern = new Worley(patternOptions(state, 0));
  try {
    if (state.value !== "id") pattern.fill({ points: [], dimensions: 2 }, state.value);
  } finally {
    pattern.free();
  }
}

export const needsEuclidean = (value: string): boolean => value === "edge" || value === "round";

/** Whether an option has any effect beside the others. */
export function applies(state: State, name: string): boolean {
  const { value } = state;
  switch (name) {
    case "smoothness":
      return value === "round" || value === "smooth";
    case "octaves":
      return value !== "id";
    case "lacunarity":
    case "gain":
      return value !== "id" && optionNumber(state, "octaves") > 1;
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
    optionText(state, "layout") === "poisson" ? 2 : 1,
    optionText(state, "metric").startsWith("minkowski") ? 4 : 1,
    state.slice ? 3 : 1,
  ];
  return factors.reduce((product, factor) => product * factor);
}
