// The two ways to say where to sample.

import * as engine from "./engine.js";

/** Evenly spaced samples. Sample `i` of an axis lies at `origin + (start + i + 0.5) * step`. */
export interface Grid {
  /** Samples along each axis. In the result, x varies fastest. */
  size: readonly number[];
  /** Cells from one sample to the next, on every axis or on each. */
  step: number | readonly number[];
  /** In cells. More coordinates than `size` has axes take a slice. */
  origin?: readonly number[];
  /** The index of the first sample. Chunks that differ only in this match exactly. */
  start?: readonly number[];
}

/** Any positions: x, y, x, y and so on, as in a mesh's vertex buffer. */
export interface Points {
  points: ArrayLike<number>;
  dimensions: 2 | 3 | 4;
}

export function countPoints({ points, dimensions }: Points): number {
  if (![2, 3, 4].includes(dimensions)) {
    throw new RangeError(`dimensions: must be 2, 3 or 4, not ${dimensions}`);
  }
  if (typeof points[0] === "object")
    throw new TypeError("points: must be one flat list of numbers");
  if (points.length % dimensions !== 0) {
    throw new RangeError(`points: ${points.length} numbers are not whole ${dimensions}D points`);
  }
  return points.length / dimensions;
}

/** The glue copies with `TypedArray.set`, which takes any list of numbers. */
export const doubles = (numbers: ArrayLike<number>): Float64Array => numbers as Float64Array;

function placeOf(samples: Grid | Points): engine.Place {
  if ("points" in samples) {
    countPoints(samples);
    return engine.Place.points(doubles(samples.points), samples.dimensions);
  }
  const { size, step } = samples;
  if (size?.length === undefined || step === undefined) {
    throw new TypeError("give { size: [x, y], step }, or { points, dimensions }");
  }
  const each = (number: number): number[] => Array.from(size, () => number);
  return engine.Place.grid(
    doubles(size),
    doubles(typeof step === "number" ? each(step) : step),
    doubles(samples.origin ?? each(0)),
    doubles(samples.start ?? each(0)),
  );
}

/**
 * Calls `use` with the engine's form of the samples, and their number.
 * @internal
 */
export function withPlace<T>(
  samples: Grid | Points,
  use: (place: engine.Place, length: number) => T,
): T {
  const place = placeOf(samples);
  try {
    return use(place, place.count());
  } finally {
    place.free();
  }
}

/** A function that has `fill` write a number for each sample, to `out` or a new array of this type. */
const fillsA =
  <T>(Type: new (length: number) => T) =>
  (samples: Grid | Points, out: T | undefined, fill: (place: engine.Place, out: T) => void): T => {
    // `Array` or any other typed array would be filled with the numbers' bytes.
    if (out != null && Object.prototype.toString.call(out) !== `[object ${Type.name}]`) {
      throw new TypeError(`out: must be a ${Type.name}`);
    }
    return withPlace(samples, (place, length) => {
      const numbers = out ?? new Type(length);
      fill(place, numbers);
      return numbers;
    });
  };

/** @internal */
export const floatsAt = fillsA<Float32Array>(Float32Array);
/** @internal */
export const integersAt = fillsA<Uint32Array>(Uint32Array);
