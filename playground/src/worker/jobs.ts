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

type OnProgress = ((done: number) => void) | undefined;

function bake(
  recipe: Recipe,
  order: Exclude<Order, { kind: "noise" }>,
  onProgress: OnProgress,
): Uint8Array | undefined {
  if (order.kind === "material") {
    // The maps are compressed already.
    return zipSync(recipe.material({ ...order.options, onProgress }), { level: 0 });
  }
  const { output, size, antialias } = order.options;
  return output === NORMAL_MAP
    ? recipe.material({ size, antialias, onProgress })["material_normal.png"]
    : recipe.image({ ...order.options, onProgress });
}

async function bytes(order: Order, onProgress: OnProgress): Promise<Uint8Array | undefined> {
  if (order.kind === "noise") {
    return new Worley(order.pattern).image({ ...order.options, onProgress });
  }
  const recipe = openRecipe(order.recipe);
  try {
    await setImages(recipe, order.recipe.images);
    return bake(recipe, order, onProgress);
  } finally {
    // The garbage collector does not know how large its images are.
    recipe.free();
  }
}

const jobs = {
  make: async (order: Order, onProgress?: OnProgress): Promise<Blob> =>
    new Blob([(await bytes(order, onProgress)) as Uint8Array<ArrayBuffer>]),
  range: (pattern: Options, value: Value, dimensions: 2 | 3): [number, number] =>
    new Worley(pattern).range(value, dimensions),
  previewImage,
  probe,
  readMesh,
};

export type Jobs = typeof jobs;

export const serve = (): void => expose(jobs);
