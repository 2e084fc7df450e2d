// What the overlay shows of the place under the cursor.

import { contours } from "d3-contour";
import { type Options, type Value, Worley } from "worley";

export type Lines = [x: number, y: number][][];

export interface ProbeRequest {
  pattern: Options;
  /** In cells, with z for a slice. */
  at: [x: number, y: number, ...z: number[]];
  value: Value | "id";
  /** How far around to trace, in cells, and with how many samples across. */
  radius: number;
  samples: number;
}

/** Places are in cells from the cursor. */
export interface Probe {
  request: ProbeRequest;
  readings: [name: string, text: string][];
  f1: Lines;
  f2: Lines;
  border: Lines;
  nearest: [x: number, y: number];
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

  const isEuclidean = (request.pattern.metric ?? "euclidean") === "euclidean";
  const names = new Set<Value>(isEuclidean ? ["f1", "f2", "edge"] : ["f1", "f2"]);
  if (value !== "id") names.add(value);
  const read = (name: Value): number => pattern.value(name, x, y, z);
  return {
    request,
    readings: [
      ...[...names].map((name): [string, string] => [name, read(name).toFixed(4)]),
      ["id", String(id)],
    ],
    f1: trace(pattern.fill(grid, "f1"), read("f1")),
    f2: trace(pattern.fill(grid, "f2"), read("f2")),
    border: trace(inside, 0),
    nearest: [read("offset:0"), read("offset:1")],
  };
}
