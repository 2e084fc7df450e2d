// The npm package beside fastnoise-lite, on the workloads of ../harness/src/workload.rs.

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

function peerFor(value, frequency, octaves = 1) {
  const peer = new FastNoiseLite(1);
  peer.SetNoiseType(FastNoiseLite.NoiseType.Cellular);
  peer.SetCellularDistanceFunction(FastNoiseLite.CellularDistanceFunction.Euclidean);
  peer.SetCellularReturnType(
    FastNoiseLite.CellularReturnType[value === "f1" ? "Distance" : "Distance2Sub"],
  );
  peer.SetFrequency(frequency);
  peer.SetFractalType(octaves > 1 ? FastNoiseLite.FractalType.FBm : FastNoiseLite.FractalType.None);
  peer.SetFractalOctaves(octaves);
  return peer;
}

/** Each workload gives its number of samples, our way to compute them, and the peer's. */
function grid({ dimensions, perCell, octaves = 1 }, value) {
  const side = dimensions === 2 ? 1024 : 128;
  const out = new Float32Array(side ** dimensions);
  const [cells, peer] = [new Worley({ seed: 1, octaves }), peerFor(value, 1 / perCell, octaves)];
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
  return [out.length, () => cells.fill(samples, value, out), dimensions === 2 ? flat : solid];
}

function scattered({ dimensions, isSingle }, value) {
  let state = 1;
  const points = Float32Array.from({ length: SCATTERED * dimensions }, () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (state / 2 ** 32) * 2000 - 1000;
  });
  const out = new Float32Array(SCATTERED);
  const [cells, peer] = [new Worley({ seed: 1 }), peerFor(value, 1)];
  const is2d = dimensions === 2;
  function ours() {
    for (let i = 0, at = 0; i < SCATTERED; i++, at += dimensions) {
      const [x, y, z] = [points[at], points[at + 1], is2d ? undefined : points[at + 2]];
      out[i] = value === "f1" ? cells.f1(x, y, z) : cells.value(value, x, y, z);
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
    isSingle ? ours : () => cells.fill({ points, dimensions }, value, out),
    theirs,
  ];
}

const WORKLOADS = new Map([
  ...GRIDS.map(([name, field]) => [name, (value) => grid(field, value)]),
  ...[2, 3].flatMap((dimensions) => [
    [`scatter${dimensions}d`, (value) => scattered({ dimensions }, value)],
    [`single${dimensions}d`, (value) => scattered({ dimensions, isSingle: true }, value)],
  ]),
]);

if (isMainThread) {
  const words = (process.env.WORLEY_BENCH_ONLY ?? "").split("|");
  for (const workload of WORKLOADS.keys()) {
    for (const value of ["f1", "f2-f1"]) {
      if (!words.some((word) => `${workload}/${value}`.includes(word))) continue;
      // A thread for each row, so that what V8 learnt from one does not slow the next.
      await once(new Worker(new URL(import.meta.url), { workerData: { workload, value } }), "exit");
    }
  }
} else {
  const { workload, value } = workerData;
  const [samples, ours, theirs] = WORKLOADS.get(workload)(value);
  const [ns, peer_ns] = [nanoseconds(samples, ours), nanoseconds(samples, theirs)];
  console.log(
    JSON.stringify({ interface: "js", workload, value, ns, peer: "fastnoise-lite", peer_ns }),
  );
}
