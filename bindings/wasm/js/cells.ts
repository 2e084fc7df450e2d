// The cells of a box, as things.

import type { DensityReader } from "./density.js";
import type * as engine from "./engine.js";
import { type Grid, integersAt, type Points } from "./samples.js";

/** The points that cells grow from. */
export interface FeaturePoints {
  /** Interleaved: x, y, x, y and so on. */
  positions: Float64Array;
  ids: Uint32Array;
  /** Each one's squared radius in the power diagram, which `variety` makes more than 0. */
  weights: Float32Array;
  /** About how wide each one's cell is. */
  sizes: Float32Array;
  /** 0 for a point whose heavier neighbours leave it no cell, and otherwise 1. */
  hasCell: Uint8Array;
}

/** @internal */
export function takePoints(listed: engine.Points): FeaturePoints {
  const { positions, ids, weights, sizes, has_cell: hasCell } = listed;
  listed.free();
  return { positions, ids, weights, sizes, hasCell };
}

/** Numbers the cells of a box from 0, in the order of `Worley.points`. */
export class Labels {
  /** The label of a sample that is invalid, or too far from the box to have another. */
  static readonly NONE = 2 ** 32 - 1;
  readonly #numbering: engine.Numbering;
  readonly #reader: DensityReader | undefined;

  /** @internal */
  constructor(numbering: engine.Numbering, reader: DensityReader | undefined) {
    this.#reader = reader;
    this.#numbering = numbering;
  }

  /** The label of the nearest point at every sample, in `out` or else in a new array. */
  fill(samples: Grid | Points, out?: Uint32Array): Uint32Array {
    const filled = integersAt(samples, out, (place, labels) => this.#numbering.fill(place, labels));
    this.#reader?.rethrow();
    return filled;
  }

  /** Gives its memory back now. Otherwise that waits for the garbage collector and the event loop. */
  free(): void {
    this.#numbering.free();
  }
}

/** The whole cell of each point in a box. It is plain arrays, with nothing to free. */
export class Polygons {
  /** One for each polygon, and after them some that lie around the box. */
  readonly points: FeaturePoints;
  /** Interleaved x and y. Neighbours share them. */
  readonly corners: Float64Array;
  /** Polygon `i` has the sides from `starts[i]` up to `starts[i + 1]` of the next two. */
  readonly starts: Uint32Array;
  /** The corner that each side starts from. */
  readonly sideCorners: Uint32Array;
  /** The point across each side. */
  readonly sideNeighbors: Uint32Array;
  /** For each of `points`, the polygon that it is a copy of if the box is a tile, or else itself. */
  readonly wrapped: Uint32Array;
  readonly length: number;

  /** @internal */
  constructor(found: engine.Polygons) {
    this.points = takePoints(found.points);
    this.corners = found.corners;
    this.starts = found.starts;
    this.sideCorners = found.side_corners;
    this.sideNeighbors = found.side_neighbors;
    this.wrapped = found.wrapped;
    this.length = this.starts.length - 1;
    found.free();
  }

  /** A polygon's corners, turning from x towards y. A point that has no cell has none. */
  outline(index: number): [x: number, y: number][] {
    const place = (corner: number) => [...this.corners.subarray(2 * corner, 2 * corner + 2)];
    return Array.from(this.#sides(this.sideCorners, index), place) as [number, number][];
  }

  /** The index in `points` of the cell across each side of a polygon. */
  neighbors(index: number): Uint32Array {
    return this.#sides(this.sideNeighbors, index);
  }

  /** Each polygon's `outline`. */
  *[Symbol.iterator](): Generator<[x: number, y: number][]> {
    for (let index = 0; index < this.length; index++) yield this.outline(index);
  }

  #sides(list: Uint32Array, index: number): Uint32Array {
    const [start, end] = [this.starts[index], this.starts[index + 1]];
    if (start === undefined || end === undefined) {
      throw new RangeError(`index: there are ${this.length} polygons, and none is number ${index}`);
    }
    return list.subarray(start, end);
  }
}
