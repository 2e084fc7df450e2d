// The npm package beside fastnoise-lite, on the workloads of ../harness/src/workload.rs. Given the
// path of `ours`, it times every feature instead.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { isMainThread, Worker, workerData } from "node:worker_threads";
import FastNoiseLite from "fastnoise-lite";
import { Worley } from "worley";

const SCATTERED = 1 << 18;
/** Milliseconds to keep repeating, after three runs. The first ones warm the compiler up. */
const BUDGET = 300;

const GRIDS = [
  ["grid2d_4", { dimensions: 2, perCell: 4 }],
  ["grid2d_16", { dimensions: 2, perCell: 16 }],
  ["grid2d_64", { dimensions: 2, perCell: 64 }],
  ["grid3d_8", { dimensions: 3, perCell: 8 }],
  ["grid3d_32", { dimensions: 3, perCell: 32 }],
  ["fbm2d", { dimensions: 2, perCell: 128, octaves: 5 }],
];

/** Those on which every feature is timed. */
const OTHER_GRIDS = [
  ["image", { dimensions: 2, perCell: 83.3 }],
  ["volume", { dimensions: 3, perCell: 21.4 }],
];

function nanoseconds(items, run) {
  const began = performance.now();
  let best = Infinity;
  for (let runs = 0; runs < 3 || performance.now() - began < BUDGET; runs++) {
    const start = performance.now();
    run();
    best = Math.min(best, performance.now() - start);
  }
  return Number(((best * 1e6) / items).toFixed(4));
}

/** The peer's names for the values that it has. */
const RETURN_TYPES = {
  f1: "Distance",
  f2: "Distance2",
  "f2-f1": "Distance2Sub",
  "f1*f2": "Distance2Mul",
  random: "CellValue",
  id: "CellValue",
};

/** The peer with the same settings, if it has them. */
function peerFor({ value, options, period }, frequency) {
  const { seed, octaves = 1, lacunarity = 2, jitter = 1, metric = "euclidean", ...rest } = options;
  const distance = { euclidean: "Euclidean", manhattan: "Manhattan" }[metric];
  if (period || !distance || !RETURN_TYPES[value] || Object.keys(rest).length > 0) return null;
  const peer = new FastNoiseLite(seed);
  peer.SetNoiseType(FastNoiseLite.NoiseType.Cellular);
  peer.SetCellularDistanceFunction(FastNoiseLite.CellularDistanceFunction[distance]);
  peer.SetCellularReturnType(FastNoiseLite.CellularReturnType[RETURN_TYPES[value]]);
  peer.SetCellularJitter(jitter);
  peer.SetFrequency(frequency);
  peer.SetFractalType(octaves > 1 ? FastNoiseLite.FractalType.FBm : FastNoiseLite.FractalType.None);
  peer.SetFractalOctaves(octaves);
  peer.SetFractalLacunarity(lacunarity);
  return peer;
}

function oursFor({ options, period = 0 }) {
  return new Worley({ ...options, period: [period, period, period] });
}

/** Our way to compute many samples, into `out`. */
function filler(cells, samples, value, out) {
  const ids = new Uint32Array(out.buffer);
  return value === "id" ? () => cells.ids(samples, ids) : () => cells.fill(samples, value, out);
}

/** Each workload gives its number of samples, our way to compute them, and any peer's. */
function grid({ dimensions, perCell, octaves }, feature) {
  const side = dimensions === 2 ? 1024 : 128;
  const out = new Float32Array(side ** dimensions);
  const layered = { ...feature, options: { ...feature.options, ...(octaves && { octaves }) } };
  const [cells, peer] = [oursFor(layered), peerFor(layered, 1 / perCell)];
  const samples = { size: Array(dimensions).fill(side), step: 1 / perCell };
  function flat() {
    for (let y = 0, i = 0; y < side; y++)
      for (let x = 0; x < side; x++) out[i++] = peer.GetNoise(x, y);
  }
  function solid() {
    for (let z = 0, i = 0; z < side; z++) {
      for (let y = 0; y < side; y++)
        for (let x = 0; x < side; x++) out[i++] = peer.GetNoise(x, y, z);
    }
  }
  const theirs = dimensions === 2 ? flat : solid;
  return [out.length, filler(cells, samples, feature.value, out), peer && theirs];
}

function scattered({ dimensions, isSingle }, feature) {
  let state = 1;
  const points = Float32Array.from({ length: SCATTERED * dimensions }, () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (state / 2 ** 32) * 2000 - 1000;
  });
  const out = new Float32Array(SCATTERED);
  const [cells, peer, value] = [oursFor(feature), peerFor(feature, 1), feature.value];
  const is2d = dimensions === 2;
  function ours() {
    for (let i = 0, at = 0; i < SCATTERED; i++, at += dimensions) {
      const [x, y, z] = [points[at], points[at + 1], is2d ? undefined : points[at + 2]];
      if (value === "f1") out[i] = cells.f1(x, y, z);
      else out[i] = value === "id" ? cells.id(x, y, z) : cells.value(value, x, y, z);
    }
  }
  function theirs() {
    for (let i = 0, at = 0; i < SCATTERED; i++, at += dimensions) {
      out[i] = is2d
        ? peer.GetNoise(points[at], points[at + 1])
        : peer.GetNoise(points[at], points[at + 1], points[at + 2]);
    }
  }
  return [
    SCATTERED,
    isSingle ? ours : filler(cells, { points, dimensions }, value, out),
    peer && theirs,
  ];
}

const WORKLOADS = new Map([
  ...[...GRIDS, ...OTHER_GRIDS].map(([name, field]) => [name, (feature) => grid(field, feature)]),
  ...[2, 3].flatMap((dimensions) => [
    [`scatter${dimensions}d`, (feature) => scattered({ dimensions }, feature)],
    [`single${dimensions}d`, (feature) => scattered({ dimensions, isSingle: true }, feature)],
  ]),
]);

if (isMainThread) {
  const [words, ours] = [(process.env.WORLEY_BENCH_ONLY ?? "").split("|"), process.argv[2]];
  const features = ours
    ? JSON.parse(execFileSync(ours, ["features"]))
    : ["f1", "f2-f1"].map((value) => ({ name: value, value, options: { seed: 1 } }));
  const skipped = new Map(ours ? GRIDS : OTHER_GRIDS);
  for (const workload of [...WORKLOADS.keys()].filter((name) => !skipped.has(name))) {
    for (const feature of features) {
      if (!words.some((word) => `${workload}/${feature.name}`.includes(word))) continue;
      // A thread for each row, so that what V8 learnt from one does not slow the next.
      await once(
        new Worker(new URL(import.meta.url), { workerData: { workload, feature } }),
        "exit",
      );
    }
  }
} else {
  const { workload, feature } = workerData;
  const [samples, ours, theirs] = WORKLOADS.get(workload)(feature);
  const [ns, peer_ns] = [nanoseconds(samples, ours), theirs && nanoseconds(samples, theirs)];
  const peer = theirs && "fastnoise-lite";
  console.log(
    JSON.stringify({ interface: "js", workload, value: feature.name, ns, peer, peer_ns }),
  );
}
