import { type FeaturePoints, Labels, Polygons, takePoints } from "./cells.js";
import { type Density, type DensityReader, setDensity } from "./density.js";
import * as engine from "./engine.js";
import { type BakeOptions, bake, type Format, listOf } from "./files.js";
import { doubles, floatsAt, type Grid, integersAt, type Points, withPlace } from "./samples.js";
import { Shader } from "./shader.js";

/** A number that a pattern gives at every position. Distances are in cells. */
export type Value =
  | "f1"
  | "f2"
  | "f3"
  | "f4"
  | "f2-f1"
  | "f1*f2"
  | "edge"
  | "round"
  | "smooth"
  | "random"
  | `random:${number}`
  | "size"
  | `${"" | "second-" | "neighbor-"}offset:${Axis | 0 | 1 | 2 | 3}`;

/** An id: the nearest point's, that across the nearest border, that border's, or the second nearest's. */
export type Identity = "id" | "neighbor" | "crack" | "second";

export type Axis = "x" | "y" | "z" | "w";

/** The command line's options, in camel case. `catalog.options` has their ranges and defaults. */
export interface Options {
  seed?: number;
  layout?: "grid" | "hex" | "poisson" | "spaced";
  points?: number;
  jitter?: number;
  /** From 0 to 1: how much cells differ in size. */
  variety?: number;
  /** Points to a cell, from 1 to 4,096. */
  density?: Density;
  /** What a density of 0 and of 1 stand for, as in a mask. Values outside those are clamped. */
  densityRange?: readonly [low: number, high: number];
  metric?: "euclidean" | "manhattan" | "chebyshev" | `minkowski:${number}`;
  smoothness?: number;
  /** Animates the points, in a loop from 0 to 1. */
  phase?: number;
  /** After how many cells each axis repeats. 0 is never, and so is an axis left out. */
  period?: readonly number[];
  octaves?: number;
  lacunarity?: number;
  gain?: number;
  warp?: number;
  warpFrequency?: number;
  warpOctaves?: number;
}

/** The options of `worley noise`. */
export interface NoiseImageOptions extends BakeOptions {
  format?: Format;
  value?: Value | Identity;
  /** Takes the value's derivative along this axis. */
  slope?: Axis | undefined;
  /** With `shared`, the outermost samples lie on the border, as a terrain's vertices do. */
  edges?: "inside" | "shared";
  /** Cells across x, or along each axis. The default is 8. */
  cells?: number | readonly number[];
  origin?: readonly number[];
  /** The values that become black and white. */
  range?: readonly [number, number] | undefined;
  invert?: boolean;
}

/**
 * A cellular noise pattern in 2D, 3D and 4D, with the same bits as the Rust library's.
 *
 * ```js
 * const cells = new Worley({ seed: 42 });
 * cells.f1(3.7, -1.2);
 * cells.fill({ size: [512, 512], step: 1 / 64 }, "f2-f1");
 * ```
 */
export class Worley {
  readonly #pattern: engine.Pattern;
  readonly #reader: DensityReader | undefined;
  /** The engine's number for each value that it has checked, in 2D, 3D and 4D. */
  readonly #prepared: Map<Value, number>[] = [];
  /** The last of those to be used, as even a `Map` is slow beside one sample. */
  #last = { value: "", dimensions: 0, number: 0 };

  /** Throws if an option is unknown or out of range. */
  constructor(options: Options = {}) {
    if (typeof options !== "object") throw new TypeError("give options, as in { seed: 42 }");
    const { period = [], density, densityRange, ...rest } = options;
    if (period.length === undefined) throw new TypeError("period: give each axis, as in [8, 8]");
    const texts = Object.entries(rest)
      .filter(([, value]) => value !== undefined)
      .map(([name, value]) => [name.replace(/[A-Z]/g, "-$&").toLowerCase(), String(value)]);
    this.#pattern = new engine.Pattern(JSON.stringify(Object.fromEntries(texts)), doubles(period));
    this.#reader = setDensity(this.#pattern, density, densityRange);
  }

  /** A result, unless the density's function has thrown. */
  #checked<T>(result: T): T {
    this.#reader?.rethrow();
    return result;
  }

  /** The distance to the nearest point. For many positions, `fill` is several times as fast. */
  f1(x: number, y: number, z?: number, w?: number): number {
    if (z === undefined) return this.#checked(this.#pattern.f1_2d(x, y));
    return w === undefined
      ? this.#checked(this.#pattern.f1_3d(x, y, z))
      : this.value("f1", x, y, z, w);
  }

  /** Any value at one position. */
  value(value: Value, x: number, y: number, z?: number, w?: number): number {
    const dimensions = z === undefined ? 2 : w === undefined ? 3 : 4;
    if (this.#last.value !== value || this.#last.dimensions !== dimensions) {
      this.#prepare(value, dimensions);
    }
    return this.#checked(this.#pattern.value(this.#last.number, dimensions, x, y, z ?? 0, w ?? 0));
  }

  /** A distance's derivative along each axis, at one position. */
  slope(value: Value, x: number, y: number, z?: number, w?: number): number[] {
    const points = [x, y, z, w].filter((coordinate) => coordinate !== undefined);
    const [, ...slopes] = this.withSlopes(
      { points, dimensions: points.length as 2 | 3 | 4 },
      value,
    );
    return slopes.flatMap((slope) => [...slope]);
  }

  #prepare(value: Value, dimensions: number): void {
    this.#prepared[dimensions] ??= new Map();
    const known = this.#prepared[dimensions];
    const number = known.get(value) ?? this.#pattern.prepare(String(value), dimensions);
    known.set(value, number);
    this.#last = { value, dimensions, number };
  }

  /** The id of the nearest point. See `random`. */
  id(x: number, y: number, z?: number, w?: number): number {
    const dimensions = z === undefined ? 2 : w === undefined ? 3 : 4;
    return this.#checked(this.#pattern.id(dimensions, x, y, z ?? 0, w ?? 0));
  }

  /** A value at every sample, in `out` or else in a new array. */
  fill(samples: Grid | Points, value: Value = "f1", out?: Float32Array): Float32Array {
    const filled = floatsAt(samples, out, (place, values) =>
      this.#pattern.fill(place, String(value), values),
    );
    return this.#checked(filled);
  }

  /** A distance at every sample, and then its derivative along each axis, all from one search. */
  withSlopes(samples: Grid | Points, value: Value = "f1"): Float32Array[] {
    const arrays = withPlace(samples, (place, length) => {
      const all = this.#pattern.with_slopes(place, String(value));
      const part = (_: unknown, index: number) =>
        all.subarray(index * length, (index + 1) * length);
      return Array.from({ length: 1 + place.dimensions() }, part);
    });
    return this.#checked(arrays);
  }

  /** An id at every sample, in `out` or else in a new array. By default it is the nearest point's. */
  ids(samples: Grid | Points, out?: Uint32Array): Uint32Array;
  ids(samples: Grid | Points, which: Identity, out?: Uint32Array): Uint32Array;
  ids(samples: Grid | Points, second?: Identity | Uint32Array, third?: Uint32Array): Uint32Array {
    const [which, out] = typeof second === "string" ? [second, third] : ["id", second ?? third];
    const filled = integersAt(samples, out, (place, ids) => this.#pattern.ids(place, which, ids));
    return this.#checked(filled);
  }

  /**
   * The pattern's own points with `min <= position < max`. With `outer`, they are followed by those
   * around the box, whose cells may reach into it.
   */
  points(min: readonly number[], max: readonly number[], { outer = false } = {}): FeaturePoints {
    return this.#checked(takePoints(this.#pattern.points(doubles(min), doubles(max), outer)));
  }

  /** Numbers the cells of a box: label `n` is point `n` of `points(min, max, { outer: true })`. */
  labels(min: readonly number[], max: readonly number[]): Labels {
    return this.#checked(
      new Labels(this.#pattern.labels(doubles(min), doubles(max)), this.#reader),
    );
  }

  /** The cells of the points in a 2D box, exactly. The pattern must be Euclidean and unwarped. */
  polygons(min: readonly number[], max: readonly number[]): Polygons {
    return this.#checked(new Polygons(this.#pattern.polygons(doubles(min), doubles(max))));
  }

  /** A range that holds the value at all but one sample in a million. It is slow: keep it. */
  range(value: Value, dimensions: 2 | 3 | 4 = 2): [number, number] {
    const [...ends] = this.#pattern.range(String(value), dimensions, false);
    return this.#checked(ends as [number, number]);
  }

  /** As `range`, for the value's slope along an axis. */
  slopeRange(value: Value, dimensions: 2 | 3 | 4 = 2): [number, number] {
    const [...ends] = this.#pattern.range(String(value), dimensions, true);
    return this.#checked(ends as [number, number]);
  }

  /** These values and the nearest point, as shader functions. With `slopes`, each distance's too. */
  shader(
    values: readonly (Value | Identity)[] = ["f1"],
    dimensions: 2 | 3 | 4 = 2,
    { slopes = false } = {},
  ): Shader {
    return new Shader(this.#pattern.shader(JSON.stringify(values), dimensions, slopes));
  }

  /** Gives its memory back now. Otherwise that waits for the garbage collector and the event loop. */
  free(): void {
    this.#pattern.free();
  }

  /** The bytes of an image or volume, the same as `worley noise` writes. */
  image(options: NoiseImageOptions = {}): Uint8Array {
    const { size = 1024, format = "png", value = "f1", cells = 8 } = options;
    const complete = { ...options, size, format, value, cells: listOf(cells) };
    return this.#checked(
      bake(complete, (request, watcher) => this.#pattern.image(request, watcher)),
    );
  }
}

/** The `n`th random number of a point's id, from 0 up to 1. */
export function random(id: number, n = 0): number {
  return engine.random(id, n);
}
