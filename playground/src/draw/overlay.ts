// What is drawn over the picture: the tiles' edges, the lattice, the points and the probe.

import { computed, effect, signal } from "@preact/signals";
import { Worley } from "worley";
import { clamp } from "../maths.js";
import { onSlice, optionNumber, patternCost, patternOptions } from "../state/pattern.js";
import type { State } from "../state/state.js";
import { latestOnly } from "../worker/helper.js";
import type { Lines, Probe, ProbeRequest } from "../worker/probe.js";
import { stageSize } from "./loop.js";
import { analyst, type Scene, scene, spanOf } from "./scene.js";

export const COLORS = { f1: "#ffc247", f2: "#4cc9ff", edge: "#ff5d8f", point: "#2ef2c5" };
/** With cells smaller than this many pixels, the lattice and the points would hide the picture. */
const LEAST_CELL = 14;
const MAX_POINTS = 6000;

/** Where the pointer is, in pixels from the middle of the stage. */
export const cursor = signal<readonly [number, number] | null>(null);
const found = signal<Probe | null>(null);

/** Pixels for each cell or tile. */
const scaleOf = (state: State): number => Math.min(...stageSize.value) / spanOf(state);

/** A warp moves the picture, and leaves the lattice and the points where they were. */
export const hasLattice = (state: State): boolean => optionNumber(state, "warp") === 0;

const request = computed((): ProbeRequest | null => {
  const { state, phase } = scene.value;
  if (state.view !== "noise" || !state.probe || cursor.value === null) return null;
  const [[x, y], [dx, dy], scale] = [state.field, cursor.value, scaleOf(state)];
  return {
    pattern: patternOptions(state, phase),
    at: onSlice(state, x + dx / scale, y + dy / scale),
    value: state.value,
    radius: Math.min(2.2, (0.6 * Math.min(...stageSize.value)) / scale),
    samples: Math.round(clamp(220 / Math.sqrt(patternCost(state)), 48, 150)),
  };
});

export const probed = computed(() => request.value && found.value);

const runProbe = latestOnly(async (wanted: ProbeRequest) => {
  found.value = await analyst.run((jobs) => jobs.probe(wanted));
});

effect(() => {
  if (request.value === null) found.value = null;
  else runProbe(request.value);
});

/** With a dark edge, to show on black and on white. */
function stroke(
  context: CanvasRenderingContext2D,
  path: Path2D,
  color: string,
  width: number,
): void {
  for (const [style, extra] of [
    ["#0006", 1.5],
    [color, 0],
  ] as const) {
    context.strokeStyle = style;
    context.lineWidth = width + extra;
    context.stroke(path);
  }
}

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

/** A cross where tiles meet. Lines would hide the seams. */
function corners({ tile: [x, y] }: State, scale: number): Path2D {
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
  if (4 * halfWidth * halfHeight * optionNumber(state, "points") > MAX_POINTS) return;
  // In a slice, those within half a cell show, and shrink as they get further from it.
  const depth = (offset: number): number[] => (state.slice ? [state.z + offset] : []);
  const min = [x - halfWidth, y - halfHeight, ...depth(-0.5)];
  const max = [x + halfWidth, y + halfHeight, ...depth(0.5)];
  const { positions } = new Worley(patternOptions(state, phase)).points(min, max);
  const dots = new Path2D();
  for (let at = 0; at < positions.length; at += min.length) {
    const [px = 0, py = 0, pz = state.z] = positions.subarray(at, at + min.length);
    const radius = clamp(scale / 24, 2, 4) * (1 - 1.6 * Math.abs(pz - state.z));
    const [left, top] = [(px - x) * scale, (py - y) * scale];
    dots.moveTo(left + radius, top);
    dots.arc(left, top, radius, 0, 2 * Math.PI);
  }
  stroke(context, dots, "#000a", 1);
  context.fillStyle = COLORS.point;
  context.fill(dots);
}

function drawProbe(
  context: CanvasRenderingContext2D,
  state: State,
  probe: Probe,
  scale: number,
): void {
  const { at, radius } = probe.request;
  const pathOf = (lines: Lines): Path2D => {
    const path = new Path2D();
    for (const line of lines) {
      line.forEach(([x, y], i) => void path[i === 0 ? "moveTo" : "lineTo"](x * scale, y * scale));
    }
    return path;
  };
  context.save();
  context.translate((at[0] - state.field[0]) * scale, (at[1] - state.field[1]) * scale);
  stroke(context, pathOf(probe.f2), COLORS.f2, 1.5);
  stroke(context, pathOf(probe.f1), COLORS.f1, 1.5);
  stroke(context, pathOf(probe.border), COLORS.edge, 2.5);
  if (hasLattice(state)) stroke(context, pathOf([[[0, 0], probe.nearest]]), "#fff", 1.5);

  // Fades the lines out before the edge of what was traced.
  const reach = 0.97 * radius * scale;
  const fade = context.createRadialGradient(0, 0, 0.55 * reach, 0, 0, reach);
  fade.addColorStop(0, "#000");
  fade.addColorStop(1, "#0000");
  context.globalCompositeOperation = "destination-in";
  context.fillStyle = fade;
  context.fillRect(-reach, -reach, 2 * reach, 2 * reach);
  context.restore();
}

function draw(context: CanvasRenderingContext2D, now: Scene): void {
  const { state } = now;
  const scale = scaleOf(state);
  if (state.view === "looks") {
    stroke(context, corners(state, scale), "#fff", 1.5);
    return;
  }
  if (probed.value !== null) drawProbe(context, state, probed.value, scale);
  if (state.lattice && state.tiling)
    stroke(context, grid(state.field, state.period, scale), "#fff", 1.5);
  if (scale < LEAST_CELL || !hasLattice(state)) return;
  if (state.lattice) stroke(context, grid(state.field, 1, scale), "#fff7", 0.75);
  if (state.points) drawPoints(context, now, scale);
}

/** Keeps `canvas` up to date, for as long as the page lasts. */
export function startOverlay(canvas: HTMLCanvasElement): void {
  const context = canvas.getContext("2d");
  effect(() => {
    const { view, preview } = scene.value.state;
    canvas.hidden = view === "looks" && preview !== "tiled";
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
