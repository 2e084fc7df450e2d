// The probe: what it asks about the place under the cursor, and how it draws the answer.

import { computed, effect, signal } from "@preact/signals";
import { clamp, rounded } from "../maths.js";
import { onSlice, patternCost, patternOptions, shownSlope } from "../state/pattern.js";
import type { State } from "../state/state.js";
import { latestOnly } from "../worker/helper.js";
import type { Lines, Place, Probe, ProbeRequest } from "../worker/probe.js";
import { scaleOf, stageSize } from "./loop.js";
import { COLORS, stroke } from "./pen.js";
import { analyst, scene } from "./scene.js";

/** The probe's parts, in the order in which they are drawn, and the label on each one's contour. */
const PARTS = [
  ["f2", "same F2"],
  ["f1", "same F1"],
  ["edge", "border"],
] as const;
/** In pixels: a label's size, and how far from the cursor it is best placed. */
const [LABEL_WIDTH, LABEL_HEIGHT, LABEL_DISTANCE] = [58, 17, 60];
/** The share of the traced radius from which contours fade out. */
const CLEAR = 0.55;

/** Where the pointer is, in pixels from the middle of the stage. Without one, it is the middle. */
export const cursor = signal<Place>([0, 0]);
const found = signal<Probe | null>(null);

const request = computed((): ProbeRequest | null => {
  const { state, phase } = scene.value;
  if (state.view !== "noise" || !state.probe) return null;
  const [[x, y], [dx, dy], scale] = [state.field, cursor.value, scaleOf(state)];
  // Rounded before anything is read, so that the position as it is shown has exactly these values.
  const digits = Math.max(2, Math.ceil(Math.log10(scale)));
  return {
    pattern: patternOptions(state, phase),
    at: onSlice(state, rounded(x + dx / scale, digits), rounded(y + dy / scale, digits)),
    digits,
    value: state.value,
    slope: shownSlope(state),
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

function pathOf(lines: Lines, scale: number): Path2D {
  const path = new Path2D();
  for (const line of lines) {
    line.forEach(([x, y], i) => void path[i === 0 ? "moveTo" : "lineTo"](x * scale, y * scale));
  }
  return path;
}

function drawContours(context: CanvasRenderingContext2D, probe: Probe, scale: number): void {
  for (const [part] of PARTS) {
    context.globalAlpha = part === "edge" ? 1 : 0.75;
    stroke(context, pathOf(probe.contours[part], scale), COLORS[part], part === "edge" ? 2.5 : 1.5);
  }
  // Fades them out before the edge of what was traced.
  const reach = 0.97 * probe.request.radius * scale;
  const fade = context.createRadialGradient(0, 0, CLEAR * reach, 0, 0, reach);
  fade.addColorStop(0, "#000");
  fade.addColorStop(1, "#0000");
  context.globalCompositeOperation = "destination-in";
  context.fillStyle = fade;
  context.fillRect(-reach, -reach, 2 * reach, 2 * reach);
  context.globalCompositeOperation = "source-over";
}

/** A dashed line from the cursor to each place that a value is measured to, ending in a ring. */
function drawSpokes(context: CanvasRenderingContext2D, { ends }: Probe, scale: number): void {
  const ring = ([x, y]: Place, radius: number, color: string): void => {
    const path = new Path2D();
    path.arc(x * scale, y * scale, radius, 0, 2 * Math.PI);
    stroke(context, path, color, 2);
  };
  for (const [part] of PARTS) {
    const end = ends[part];
    if (end === undefined) continue;
    context.setLineDash([5, 3]);
    stroke(context, pathOf([[[0, 0], end]], scale), COLORS[part], 2);
    context.setLineDash([]);
    ring(end, part === "edge" ? 2 : 6, COLORS[part]);
  }
  ring([0, 0], 2.5, "#fff");
}

/** Names each contour, on the stage and clear of the spokes' ends and of the other labels. */
function drawLabels(
  context: CanvasRenderingContext2D,
  probe: Probe,
  scale: number,
  [left, top]: Place,
): void {
  const inPixels = ([x, y]: Place): Place => [x * scale, y * scale];
  const [width, height] = stageSize.value;
  const rings = [[0, 0] as const, ...Object.values(probe.ends).filter((end) => end !== undefined)];
  // Each place to keep clear of, and how far it reaches to either side.
  const taken = rings.map((ring): [number, number, number] => [...inPixels(ring), 8]);
  const isFree = ([x, y]: Place): boolean =>
    Math.abs(left + x) < (width - LABEL_WIDTH) / 2 &&
    Math.abs(top + y) < (height - LABEL_HEIGHT) / 2 &&
    taken.every(
      ([u, v, room]) => Math.abs(x - u) > room + LABEL_WIDTH / 2 || Math.abs(y - v) > LABEL_HEIGHT,
    );
  // On the far side of the line from the cursor, and just touching it.
  const beside = ([x, y]: Place): Place => {
    const push = 1 / Math.max(Math.abs(x) / (LABEL_WIDTH / 2), Math.abs(y) / (LABEL_HEIGHT / 2));
    return [x + push * x, y + push * y];
  };
  const reach = 0.8 * probe.request.radius;
  const awkwardness = (place: Place): number => Math.abs(Math.hypot(...place) - LABEL_DISTANCE);

  Object.assign(context, {
    font: "600 11px system-ui",
    textAlign: "center",
    textBaseline: "middle",
  });
  // The border is the shortest line, so it has the first choice.
  for (const [part, label] of PARTS.toReversed()) {
    const clear = probe.contours[part].flat().filter((place) => Math.hypot(...place) < reach);
    const free = clear.map(inPixels).map(beside).filter(isFree);
    const [best] = free.sort((a, b) => awkwardness(a) - awkwardness(b));
    if (best === undefined) continue;
    const [x, y] = best;
    taken.push([x, y, LABEL_WIDTH / 2]);
    context.beginPath();
    context.roundRect(x - LABEL_WIDTH / 2, y - LABEL_HEIGHT / 2, LABEL_WIDTH, LABEL_HEIGHT, 5);
    context.fillStyle = "#0e1116dd";
    context.fill();
    context.fillStyle = COLORS[part];
    context.fillText(label, x, y, LABEL_WIDTH - 6);
  }
}

/** Runs `draw` with the origin at the probe, if there is one. */
function atProbe(
  context: CanvasRenderingContext2D,
  state: State,
  draw: (probe: Probe, scale: number, centre: Place) => void,
): void {
  if (probed.value === null) return;
  const [{ at }, scale] = [probed.value.request, scaleOf(state)];
  const centre: Place = [(at[0] - state.field[0]) * scale, (at[1] - state.field[1]) * scale];
  context.save();
  context.translate(...centre);
  draw(probed.value, scale, centre);
  context.restore();
}

/** Call on an empty canvas, as the contours' fade would take whatever else was there. */
export function drawProbeBelow(context: CanvasRenderingContext2D, state: State): void {
  atProbe(context, state, (probe, scale) => drawContours(context, probe, scale));
}

/** What goes over the lattice and the dots. */
export function drawProbeAbove(context: CanvasRenderingContext2D, state: State): void {
  atProbe(context, state, (probe, scale, centre) => {
    drawSpokes(context, probe, scale);
    drawLabels(context, probe, scale, centre);
  });
}
