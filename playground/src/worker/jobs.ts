// What workers do: anything that could take longer than a frame.

import { expose } from "comlink";
import { zipSync } from "fflate";
import {
  type ImageOptions,
  type MaterialOptions,
  type NoiseImageOptions,
  type Options,
  type Recipe,
  type Value,
  Worley,
} from "worley";
import { openRecipe, type RecipeData } from "../state/inputs.js";
import { NORMAL_MAP } from "../state/state.js";
import { previewImage, setImages } from "./images.js";
import { readMesh } from "./mesh.js";
import { probe } from "./probe.js";

/** A file to make. */
export type Order =
  | { kind: "noise"; pattern: Options; options: NoiseImageOptions }
  | { kind: "image"; recipe: RecipeData; options: ImageOptions }
  | { kind: "material"; recipe: RecipeData; options: MaterialOptions };

type Listeners = Pick<ImageOptions, "onProgress" | "onNote">;

function bake(
  recipe: Recipe,
  order: Exclude<Order, { kind: "noise" }>,
  listeners: Listeners,
): Uint8Array | undefined {
  if (order.kind === "material") {
    // The maps are compressed already.
    return zipSync(recipe.material({ ...order.options, ...listeners }), { level: 0 });
  }
  const { output, size, antialias } = order.options;
  return output === NORMAL_MAP
    ? recipe.material({ size, antialias, ...listeners })["material_normal.png"]
    : recipe.image({ ...order.options, ...listeners });
}

async function bytes(order: Order, listeners: Listeners): Promise<Uint8Array | undefined> {
  if (order.kind === "noise") {
    return new Worley(order.pattern).image({ ...order.options, ...listeners });
  }
  const recipe = openRecipe(order.recipe);
  try {
    await setImages(recipe, order.recipe.images);
    return bake(recipe, order, listeners);
  } finally {
    // The garbage collector does not know how large its images are.
    recipe.free();
  }
}

/** The file, and the baker's remarks on it, such as that it has a seam or has lost its alpha. */
async function make(
  order: Order,
  onProgress?: Listeners["onProgress"],
): Promise<{ file: Blob; notes: string[] }> {
  const notes: string[] = [];
  const made = await bytes(order, { onProgress, onNote: (note) => notes.push(note) });
  return { file: new Blob([made as Uint8Array<ArrayBuffer>]), notes };
}

const jobs = {
  make,
  range: (pattern: Options, value: Value, dimensions: 2 | 3, ofSlope: boolean): [number, number] =>
    new Worley(pattern)[ofSlope ? "slopeRange" : "range"](value, dimensions),
  previewImage,
  probe,
  readMesh,
};

export type Jobs = typeof jobs;

export const serve = (): void => expose(jobs);
