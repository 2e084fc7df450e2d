// What the overlay shows of the place under the cursor.

import { contours } from "d3-contour";
import { type Options, type Value, Worley } from "worley";
import { clamp } from "../maths.js";

export type Place = readonly [x: number, y: number];
export type Lines = Place[][];

export interface ProbeRequest {
  pattern: Options;
  /** In cells, with z for a slice. */
  at: [x: number, y: number, ...z: number[]];
  /** The decimal places that x and y have. */
  digits: number;
  value: Value | "id";
  /** How far around to trace, in cells, and with how many samples across. */
  radius: number;
  samples: number;
}

/** Places are in cells from the cursor. */
export interface Probe {
  request: ProbeRequest;
  readings: [name: string, text: string][];
  /** Where F1 and F2 are as they are at the cursor, and the border of its cell. */
  contours: Record<"f1" | "f2" | "edge", Lines>;
  /** The nearest point, the second nearest, and the nearest place on the border. */
  ends: Record<"f1" | "f2" | "edge", Place | undefined>;
}

/** An offset's length. Each metric but Chebyshev's is Minkowski's with some exponent. */
function lengthOf(offset: number[], metric: Options["metric"] = "euclidean"): number {
  const sides = offset.map(Math.abs);
  if (metric === "chebyshev") return Math.max(...sides);
  const power = metric === "euclidean" ? 2 : Number(metric.split(":")[1] ?? 1);
  return sides.reduce((sum, side) => sum + side ** power, 0) ** (1 / power);
}

/** The two nearest points of a pattern with one octave and no warp. */
function nearestTwo(pattern: Worley, { at, pattern: { metric } }: ProbeRequest): Place[] {
  // In no metric is a point further along an axis than its distance.
  const reach = pattern.value("f2", at[0], at[1], at[2]) + 0.01;
  const corner = (shift: number): number[] => at.map((x) => x + shift);
  const { positions, ids } = pattern.points(corner(-reach), corner(reach));
  return Array.from(ids, (_, i) => at.map((x, axis) => (positions[i * at.length + axis] ?? 0) - x))
    .sort((a, b) => lengthOf(a, metric) - lengthOf(b, metric))
    .slice(0, 2)
    .map(([x = 0, y = 0]) => [x, y]);
}

/** The place on the lines that is nearest to the cursor, if that is within `reach`. */
function nearestOn(lines: Lines, reach: number): Place | undefined {
  const feet = lines.flatMap((line) =>
    line.map(([x, y], i): Place => {
      const [nextX, nextY] = line[i + 1] ?? [x, y];
      const [dx, dy] = [nextX - x, nextY - y];
      const along = clamp(-(x * dx + y * dy) / (dx * dx + dy * dy || 1), 0, 1);
      return [x + along * dx, y + along * dy];
    }),
  );
  const near = feet.filter((foot) => Math.hypot(...foot) < reach);
  return near.sort((a, b) => Math.hypot(...a) - Math.hypot(...b))[0];
}

export function probe(request: ProbeRequest): Probe {
  const { at, radius, samples, value } = request;
  const [x, y, z] = at;
  const pattern = new Worley(request.pattern);
  const firstOctave = new Worley({ ...request.pattern, octaves: 1 });
  const step = (2 * radius) / samples;
  const grid = { size: [samples, samples], step, origin: [x - radius, y - radius, ...at.slice(2)] };

  const trace = (values: Float32Array, level: number): Lines =>
    contours()
      .size([samples, samples])
      .contour(Array.from(values), level)
      .coordinates.flat()
      .map((ring) => ring.map(([i = 0, j = 0]) => [i * step - radius, j * step - radius]));

  // F2 − F1 is zero on borders. With its sign flipped outside this cell, it crosses zero there.
  const id = pattern.id(x, y, z);
  const ids = firstOctave.ids(grid);
  const inside = firstOctave.fill(grid, "f2-f1").map((gap, i) => (ids[i] === id ? gap : -gap));
  const border = trace(inside, 0);

  const isEuclidean = (request.pattern.metric ?? "euclidean") === "euclidean";
  const names = new Set<Value>(isEuclidean ? ["f1", "f2", "edge"] : ["f1", "f2"]);
  if (value !== "id") names.add(value);
  const read = (name: Value): number => pattern.value(name, x, y, z);
  const contour = (name: Value): Lines => trace(pattern.fill(grid, name), read(name));
  // A warp moves the picture away from the points.
  const [first, second] = request.pattern.warp ? [] : nearestTwo(firstOctave, request);
  return {
    request,
    readings: [
      ...[...names].map((name): [string, string] => [name, read(name).toFixed(4)]),
      ["id", String(id)],
    ],
    contours: { f1: contour("f1"), f2: contour("f2"), edge: border },
    // A traced line also runs along the rim of the grid, which is no border.
    ends: { f1: first, f2: second, edge: nearestOn(border, radius - step) },
  };
}
