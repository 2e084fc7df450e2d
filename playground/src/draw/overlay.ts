// What is drawn over the picture: the tiles' edges, the lattice, the points and the probe.

import { effect } from "@preact/signals";
import { Worley } from "worley";
import { clamp, fract } from "../maths.js";
import { meanDensity, spotCells } from "../state/density.js";
import { optionNumber, optionText, patternOptions } from "../state/pattern.js";
import type { State } from "../state/state.js";
import { scaleOf, stageSize } from "./loop.js";
import { COLORS, stroke } from "./pen.js";
import { drawProbeAbove, drawProbeBelow } from "./probe.js";
import { type Scene, scene } from "./scene.js";

/** With cells smaller than this many pixels, the lattice and the points would hide the picture. */
const LEAST_CELL = 14;
const MAX_POINTS = 6000;

/** A warp moves the picture, and leaves the lattice and the points where they were. */
export const hasLattice = (state: State): boolean => optionNumber(state, "warp") === 0;

/** Lines at every multiple of `spacing`, for a stage with [x, y] in its middle. */
function grid([x, y]: readonly number[], spacing: number, scale: number): Path2D {
  const [width, height] = stageSize.value;
  const path = new Path2D();
  const places = (centre: number, length: number): number[] => {
    const first = Math.ceil((centre - length / 2 / scale) / spacing);
    const count = Math.ceil(length / scale / spacing);
    return Array.from({ length: count }, (_, i) => ((first + i) * spacing - centre) * scale);
  };
  for (const at of places(x ?? 0, width)) path.rect(at, -height, 0, 2 * height);
  for (const at of places(y ?? 0, height)) path.rect(-width, at, 2 * width, 0);
  return path;
}

/** The cells of the hex layout, whose rows slide sideways like courses of bricks. */
function bricks(state: State, scale: number): Path2D {
  const [x, y] = state.field;
  const [halfWidth = 0, halfHeight = 0] = stageSize.value.map((length) => length / 2 / scale + 1);
  // With no jitter, each cell's point is at its centre.
  const centres = new Worley({ ...patternOptions(state, 0), jitter: 0, points: 1 });
  const layer = (side: number): number[] => (state.slice ? [Math.floor(state.z) + side] : []);
  const min = [x - halfWidth, y - halfHeight, ...layer(0)];
  const { positions } = centres.points(min, [x + halfWidth, y + halfHeight, ...layer(1)]);
  const path = new Path2D();
  for (let at = 0; at < positions.length; at += min.length) {
    const [px = 0, py = 0] = positions.subarray(at, at + 2);
    const [left, top] = [(px - 0.5 - x) * scale, (py - 0.5 - y) * scale];
    path.moveTo(left, top + scale);
    path.lineTo(left, top);
    path.lineTo(left + scale, top);
  }
  return path;
}

/** A cross where tiles meet. Lines would hide the seams. */
function corners({ tile }: State, scale: number): Path2D {
  const [x, y] = [fract(tile[0]), fract(tile[1])];
  const [columns = 0, rows = 0] = stageSize.value.map((side) => Math.ceil(side / 2 / scale) + 1);
  const path = new Path2D();
  for (let i = -columns; i <= columns; i++) {
    for (let j = -rows; j <= rows; j++) {
      path.addPath(new Path2D(`M${(i - x) * scale - 7} ${(j - y) * scale}h14m-7-7v14`));
    }
  }
  return path;
}

function drawPoints(
  context: CanvasRenderingContext2D,
  { state, phase }: Scene,
  scale: number,
): void {
  const [x, y] = state.field;
  const [halfWidth = 0, halfHeight = 0] = stageSize.value.map((length) => length / 2 / scale);
  const cells = 4 * halfWidth * halfHeight;
  const mapped = state.tiling ? cells : Math.min(cells, spotCells(state) ** 2);
  if (cells * optionNumber(state, "points") + mapped * (meanDensity(state) - 1) > MAX_POINTS)
    return;
  // In a slice, those within half a cell show, and shrink as they get further from it.
  const depth = (offset: number): number[] => (state.slice ? [state.z + offset] : []);
  const min = [x - halfWidth, y - halfHeight, ...depth(-0.5)];
  const max = [x + halfWidth, y + halfHeight, ...depth(0.5)];
  const pattern = new Worley(patternOptions(state, phase));
  const { positions, weights, sizes, hasCell } = pattern.points(min, max);
  pattern.free();
  const [dots, hollow, rings] = [new Path2D(), new Path2D(), new Path2D()];
  for (const [index, weight] of weights.entries()) {
    const [px = 0, py = 0, pz = state.z] = positions.subarray(
      index * min.length,
      (index + 1) * min.length,
    );
    const circle = (path: Path2D, radius: number): void => {
      const [left, top] = [(px - x) * scale, (py - y) * scale];
      path.moveTo(left + radius, top);
      path.arc(left, top, radius, 0, 2 * Math.PI);
    };
    // Dots shrink where cells are too small to show between them.
    const full = Math.min(clamp(scale / 24, 2, 4), Math.max(1, (scale * (sizes[index] ?? 1)) / 8));
    const radius = full * (1 - 1.6 * Math.abs(pz - state.z));
    circle(hasCell[index] ? dots : hollow, radius);
    // A weight is the squared radius of a ball, and this is where the plane cuts it.
    const ring = scale * Math.sqrt(Math.max(weight - (pz - state.z) ** 2, 0));
    if (hasCell[index] && ring > 2 * full) circle(rings, ring);
  }
  context.strokeStyle = `${COLORS.point}80`;
  context.lineWidth = 1;
  context.stroke(rings);
  stroke(context, hollow, COLORS.point, 1);
  stroke(context, dots, "#000a", 1);
  context.fillStyle = COLORS.point;
  context.fill(dots);
}

function drawLatticeAndPoints(context: CanvasRenderingContext2D, now: Scene, scale: number): void {
  const { state } = now;
  if (state.lattice && state.tiling)
    stroke(context, grid(state.field, state.period, scale), "#fff", 1.5);
  if (scale < LEAST_CELL) return;
  if (state.lattice) {
    const isHex = optionText(state, "layout") === "hex";
    stroke(context, isHex ? bricks(state, scale) : grid(state.field, 1, scale), "#fff7", 0.75);
  }
  if (state.points) drawPoints(context, now, scale);
}

function draw(context: CanvasRenderingContext2D, now: Scene): void {
  const { state } = now;
  const scale = scaleOf(state);
  if (state.view === "looks") {
    stroke(context, corners(state, scale), "#fff", 1.5);
    return;
  }
  drawProbeBelow(context, state);
  if (hasLattice(state)) drawLatticeAndPoints(context, now, scale);
  drawProbeAbove(context, state);
}

/** Keeps `canvas` up to date, for as long as the page lasts. */
export function startOverlay(canvas: HTMLCanvasElement): void {
  const context = canvas.getContext("2d");
  effect(() => {
    const { view, preview, endless } = scene.value.state;
    canvas.hidden = view === "looks" && (preview !== "tiled" || endless);
    if (context === null || canvas.hidden) return;
    const [width = 1, height = 1] = stageSize.value.map((side) =>
      Math.round(side * devicePixelRatio),
    );
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    context.resetTransform();
    context.clearRect(0, 0, width, height);
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, width / 2, height / 2);
    context.lineJoin = "round";
    draw(context, scene.value);
  });
}
