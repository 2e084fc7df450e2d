// What the overlay shows of the place under the cursor.

import { contours } from "d3-contour";
import { type Identity, type Options, type Value, Worley } from "worley";
import { clamp } from "../maths.js";
import { isIdentity } from "../state/pattern.js";

export type Place = readonly [x: number, y: number];
export type Lines = Place[][];

export interface ProbeRequest {
  pattern: Options;
  /** In cells, with z for a slice. */
  at: [x: number, y: number, ...z: number[]];
  /** The decimal places that x and y have. */
  digits: number;
  value: Value | Identity;
  slope: "x" | "y" | undefined;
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

export function probe(asked: ProbeRequest): Probe {
  const { at, samples, value, slope } = asked;
  const [x, y, z] = at;
  const pattern = new Worley(asked.pattern);
  // Among small cells, contours traced as far as usual would hide the picture.
  const radius = Math.min(asked.radius, 3 * pattern.value("size", x, y, z));
  const request = { ...asked, radius };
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
  if (!isIdentity(value)) names.add(value);
  const read = (name: Value): number => pattern.value(name, x, y, z);
  const contour = (name: Value): Lines => trace(pattern.fill(grid, name), read(name));
  // A warp moves the picture away from the points.
  const end = (offset: "offset" | "second-offset"): Place | undefined =>
    request.pattern.warp ? undefined : [read(`${offset}:x`), read(`${offset}:y`)];

  const here = { points: at, dimensions: at.length === 2 ? 2 : 3 } as const;
  const readings: Probe["readings"] = [...names].map((name) => [name, read(name).toFixed(4)]);
  if (slope !== undefined && !isIdentity(value)) {
    const along = pattern.slope(value, x, y, z)["xy".indexOf(slope)];
    readings.push(["slope", along?.toFixed(4) ?? ""]);
  }
  for (const name of new Set(["id", value].filter(isIdentity))) {
    readings.push([name, String(pattern.ids(here, name))]);
  }
  return {
    request,
    readings,
    contours: { f1: contour("f1"), f2: contour("f2"), edge: border },
    // A traced line also runs along the rim of the grid, which is no border.
    ends: { f1: end("offset"), f2: end("second-offset"), edge: nearestOn(border, radius - step) },
  };
}
