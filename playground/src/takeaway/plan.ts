// What the export dialog's choices mean for the present state.

import type { Format, MaterialOptions } from "worley";
import { rounded } from "../maths.js";
import type { RecipeData } from "../state/inputs.js";
import { recipe, recipeData, shownMap } from "../state/look.js";
import { dimensionsOf, patternOptions } from "../state/pattern.js";
import { NORMAL_MAP, type State } from "../state/state.js";
import type { Order } from "../worker/jobs.js";

/** As on the command line: two seconds. */
const GIF_FRAMES = 50;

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
  /** The output that is shown, or else the main one. */
  output: string;
}

export type Plan = { order: Order; name: string; file: string } & (
  | { noise: NoisePlan }
  | { recipe: LookPlan }
);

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
  const options = { size, format, value, cells, origin, invert: state.invert && value !== "id" };
  return {
    order: { kind: "noise", pattern, options },
    name: "noise",
    file: `noise.${format}`,
    noise: { state, size, cells, origin, phase },
  };
}

/** Throws if the size can't be read. */
export function planOf(state: State, moment: number, choices: Choices): Plan {
  const size = sidesOf(choices.size);
  const phase = rounded(moment, 4);
  if (state.view === "noise") return noisePlan(state, phase, size, choices.format);

  const { about } = recipe.value;
  const data = recipeData(state, phase);
  const look = state.recipe === null ? state.look : null;
  const name = look ?? "recipe";
  const map = shownMap(state);
  const output = map === NORMAL_MAP ? "height" : map || about.mainOutput;
  const common = { name, recipe: { look, recipe: data, size, output } };
  if (choices.kind === "material") {
    const options = { name, size, target: choices.target };
    return { ...common, file: `${name}.zip`, order: { kind: "material", recipe: data, options } };
  }
  const format = map === NORMAL_MAP ? "png" : choices.format;
  const frames = format === "gif" && about.isAnimated ? GIF_FRAMES : undefined;
  const options = { size, format, frames, output: map || undefined };
  const file = `${map ? `${name}_${map}` : name}.${format}`;
  return { ...common, file, order: { kind: "image", recipe: data, options } };
}
