// The noise view's density: a round spot, in the middle of the tile or of the first cells.

import { type Options, Recipe } from "worley";
import type { State } from "./state.js";

/** The map, from 0 to 1. It is a recipe so that the code to copy can make the very same one. */
export const SPOT = "out spot = pow(saturate(0.5 - (cos(tau * p.x) + cos(tau * p.y)) / 4), 8)";
export const SPOT_SIDE = 32;

const values = [...new Recipe(SPOT).render("spot", [SPOT_SIDE, SPOT_SIDE])];
const mean = values.reduce((sum, value) => sum + value) / values.length;

/** The cells across the map, which starts at the origin. */
export const spotCells = ({ tiling, period }: State): number => (tiling ? period : 8);

/** The mean number of points to a cell on the map. */
export const meanDensity = ({ density }: State): number => 1 + (density - 1) * mean;

export function densityOptions(state: State): Options {
  if (state.density === 1) return {};
  const cells = spotCells(state);
  return {
    density: { values, size: [SPOT_SIDE, SPOT_SIDE], min: [0, 0], max: [cells, cells] },
    densityRange: [1, state.density],
  };
}
