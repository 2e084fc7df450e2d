// How many points a lattice cell holds, from place to place.

import type * as engine from "./engine.js";
import { doubles } from "./samples.js";

/** Samples at the centres of a grid over a box. They are blended, and the edge ones go on outside. */
export interface DensityMap {
  /** With x fastest. */
  values: ArrayLike<number>;
  /** Samples along each axis. The map is the same all along any further axes. */
  size: readonly number[];
  /** The box's corners, in cells. */
  min: readonly number[];
  max: readonly number[];
}

/** The density at a position in cells. It must give the same whenever it is asked. */
export type DensityFunction = (x: number, y: number, z: number, w: number) => number;

export type Density = number | DensityMap | DensityFunction;

/**
 * Calls the user's function for the engine, through which no exception may pass.
 * @internal
 */
export class DensityReader {
  readonly #function: DensityFunction;
  readonly #thrown: unknown[] = [];

  constructor(density: DensityFunction) {
    this.#function = density;
  }

  /** `positions` has four coordinates for each. */
  read(positions: Float64Array): Float32Array {
    const densities = new Float32Array(positions.length / 4);
    const at = (index: number): number => positions[index] as number;
    const density = this.#function;
    try {
      for (let i = 0; i < positions.length && this.#thrown.length === 0; i += 4) {
        const found = density(at(i), at(i + 1), at(i + 2), at(i + 3));
        if (typeof found !== "number") {
          throw new TypeError(`density: the function must return a number, not ${typeof found}`);
        }
        densities[i / 4] = found;
      }
    } catch (error) {
      this.#thrown.push(error);
    }
    return densities;
  }

  /** Throws what the function threw, ever after: the engine has kept points that were misplaced. */
  rethrow(): void {
    if (this.#thrown.length > 0) throw this.#thrown[0];
  }
}

/**
 * Gives a pattern its density. If that is a function, this returns its reader.
 * @internal
 */
export function setDensity(
  pattern: engine.Pattern,
  density: Density | undefined,
  range: readonly number[] | undefined,
): DensityReader | undefined {
  if (range !== undefined && (density === undefined || range.length !== 2)) {
    throw new TypeError("densityRange: must be [low, high], beside a density");
  }
  const ends = range && Float32Array.from(range);
  if (typeof density === "function") {
    const reader = new DensityReader(density);
    pattern.set_density_function(reader, ends);
    return reader;
  }
  if (density === undefined) return undefined;
  const map =
    typeof density === "number"
      ? { values: [density], size: [1, 1], min: [0, 0], max: [1, 1] }
      : density;
  const lists = [map?.values, map?.size, map?.min, map?.max];
  if (lists.some((list) => typeof list !== "object" || list?.length === undefined)) {
    throw new TypeError("density: give a number, a function or { values, size, min, max }");
  }
  const { values, size, min, max } = map;
  pattern.set_density_map(values as Float32Array, doubles(size), doubles(min), doubles(max), ends);
  return undefined;
}
