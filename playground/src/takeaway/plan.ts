// What the export dialog's choices mean for the present state.

import { catalog, type Format, type ImageOptions, type MaterialOptions } from "worley";
import { rounded } from "../maths.js";
import type { RecipeData } from "../state/inputs.js";
import { hasOutput, isBlank, recipe, recipeData, shownMap } from "../state/look.js";
import { dimensionsOf, isIdentity, patternOptions, shownSlope } from "../state/pattern.js";
import { LOOP_SECONDS, NORMAL_MAP, nameOf, type State } from "../state/state.js";
import type { Order } from "../worker/jobs.js";

/** Frames a second, best first. A GIF counts in hundredths of a second, so it keeps these exactly. */
const GIF_RATES = [20, 10, 5];
/** The longest side of the preview of a picture, and of a volume, whose slices lie side by side. */
const PREVIEW_SIDE = { picture: 240, volume: 36 };

export interface Choices {
  kind: "image" | "material";
  /** As typed: `1024`, `1920x1080` or `128x128x128`. */
  size: string;
  format: Format;
  target: NonNullable<MaterialOptions["target"]>;
}

export interface NoisePlan {
  state: State;
  size: number[];
  cells: number[];
  origin: number[];
  phase: number;
}

export interface LookPlan {
  /** The look's name, if the recipe is a look as it is built in. */
  look: string | null;
  recipe: RecipeData;
  size: number[];
  /** The output that is shown, or `NORMAL_MAP`. It is "" for the picture, and for a material. */
  map: string;
}

export type Plan = {
  order: Order;
  name: string;
  file: string;
  /** A small PNG of what the file holds, and a sentence about it. */
  preview: Order;
  summary: string;
} & ({ noise: NoisePlan } | { recipe: LookPlan });

/** The size that is offered, for a stage of this width and height. */
export function usualSize(
  state: State,
  { kind, format }: Omit<Choices, "size">,
  stage: readonly number[],
): string {
  if (state.view === "noise") {
    const sides = stage.map((side) => Math.round((1024 * side) / Math.min(...stage)));
    return state.tiling ? "1024" : sides.join("x");
  }
  if (kind === "material") return "2048";
  const { volume, isAnimated } = recipe.value.about;
  if (format === "gif" && isAnimated) return "512";
  const isVolume = volume !== null && format !== "gif" && shownMap(state) !== NORMAL_MAP;
  return isVolume ? [volume, volume, volume].join("x") : "1024";
}

function previewOf(size: number[]): { size: number[]; format: "png"; bits: 8 } {
  const scale = PREVIEW_SIDE[size.length > 2 ? "volume" : "picture"] / Math.max(...size);
  const sides = size.map((side) => Math.max(1, Math.round(side * Math.min(scale, 1))));
  return { size: sides, format: "png", bits: 8 };
}

/** One loop at the stage's speed, in as many frames as a file of this size may have. */
function loopOf(size: number[]): { frames: number; fps: number; antialias: number } {
  const samples = size.reduce((product, side) => product * side);
  const fps = GIF_RATES.find((rate) => rate * LOOP_SECONDS * samples <= catalog.maxFileSamples);
  if (fps === undefined)
    throw new Error("That is too large for a GIF made here. Try 1024 or less.");
  // The usual 4 × 4 samples in a pixel would take too long over so many frames.
  return { frames: fps * LOOP_SECONDS, fps, antialias: 2 };
}

function sidesOf(text: string): number[] {
  if (!/^\s*[1-9]\d{0,4}\s*([x×]\s*[1-9]\d{0,4}\s*){0,2}$/i.test(text)) {
    throw new Error("The size must be like 1024, 1920x1080 or 128x128x128.");
  }
  const sides = text.split(/[x×]/i).map(Number);
  return sides.length === 1 ? [...sides, ...sides] : sides;
}

/** One tile if the pattern tiles, and otherwise what is on the stage. */
function noisePlan(state: State, phase: number, size: number[], format: Format): Plan {
  const dimensions = Math.max(size.length, dimensionsOf(state));
  const [x, y, span] = state.field;
  const [width = 1, height = 1] = size;
  const step = span / Math.min(width, height);
  const corner = state.tiling ? [0, 0] : [x - (step * width) / 2, y - (step * height) / 2];
  const origin = [...corner.map((at) => rounded(at, 6)), state.z].slice(0, dimensions);
  const cells = state.tiling ? origin.map(() => state.period) : [rounded(step * width, 6)];
  const pattern = { ...patternOptions(state, phase), period: state.tiling ? cells : [] };
  const { value } = state;
  const invert = state.invert && !isIdentity(value);
  const options = { size, format, value, slope: shownSlope(state), cells, origin, invert };
  return {
    order: { kind: "noise", pattern, options },
    name: "noise",
    file: `noise.${format}`,
    preview: { kind: "noise", pattern, options: { ...options, ...previewOf(size) } },
    summary:
      size.length > 2
        ? "A volume, shown here slice by slice."
        : `${state.tiling ? "One whole tile" : "The view"}, as a still picture with no overlays.`,
    noise: { state, size, cells, origin, phase },
  };
}

function lookPlan(state: State, phase: number, size: number[], choices: Choices): Plan {
  if (isBlank.value) throw new Error("The recipe has a mistake. Mend it first.");
  const data = recipeData(state, phase);
  const name = nameOf(state);
  const isMaterial = choices.kind === "material";
  const map = isMaterial ? "" : shownMap(state);
  const look = state.recipe === null ? state.look : null;
  const image = (options: ImageOptions): Order => ({ kind: "image", recipe: data, options });
  const common = { name, recipe: { look, recipe: data, size, map } };
  if (isMaterial) {
    const output = hasOutput("color") ? "color" : "height";
    return {
      ...common,
      file: `${name}.zip`,
      order: { kind: "material", recipe: data, options: { name, size, target: choices.target } },
      preview: image({ ...previewOf(size), output }),
      summary: `The maps of one whole tile, with no light on them. This is the ${output} map.`,
    };
  }
  const format = map === NORMAL_MAP ? "png" : choices.format;
  const loop = format === "gif" && recipe.value.about.isAnimated ? loopOf(size) : undefined;
  const output = map || undefined;
  const frame =
    size.length > 2
      ? "A volume, shown here slice by slice."
      : "One whole tile, seen flat. The view's zoom, mesh and lamp are not part of it.";
  return {
    ...common,
    file: `${map ? `${name}_${map}` : name}.${format}`,
    order: image({ size, format, output, ...loop }),
    preview: image({ ...previewOf(size), output }),
    summary: loop
      ? `${frame} It loops in ${LOOP_SECONDS} seconds, with ${loop.frames} frames.`
      : frame,
  };
}

/** Throws if no file can be made, as when the size can't be read. */
export function planOf(state: State, moment: number, choices: Choices): Plan {
  const [size, phase] = [sidesOf(choices.size), rounded(moment, 4)];
  return state.view === "noise"
    ? noisePlan(state, phase, size, choices.format)
    : lookPlan(state, phase, size, choices);
}
