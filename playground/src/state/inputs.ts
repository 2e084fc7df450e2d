import { type Param, Recipe, RecipeError, type Sources } from "worley";
import type { ChosenImage } from "./state.js";

export type ImageParam = Param & { kind: "image" };
/** A number or a colour, whose value the state holds as text. */
export type TextParam = Exclude<Param, { kind: "image" }>;

export function parse(source: string, files?: Sources): Recipe | RecipeError {
  try {
    return new Recipe(source, { files });
  } catch (error) {
    if (error instanceof RecipeError) return error;
    throw error;
  }
}

export const imageParams = ({ about }: Recipe): ImageParam[] =>
  about.params.filter((param) => param.kind === "image");

export const textParams = ({ about }: Recipe): TextParam[] =>
  about.params.filter((param) => param.kind !== "image");

export const paramNamed = (recipe: Recipe, name: string): TextParam | undefined =>
  textParams(recipe).find((param) => param.name === name);

export function takes(param: TextParam | undefined, text: string): boolean {
  if (param?.kind === "color") return text.startsWith("#");
  const number = Number.parseFloat(text);
  return param !== undefined && param.min <= number && number <= param.max;
}

export type ImageFile = ChosenImage & { file: Blob };

/** A recipe and its inputs, as plain data that a worker can be sent. */
export interface RecipeData {
  source: string;
  files: Recipe["files"];
  params: [name: string, text: string][];
  images: ImageFile[];
  seed: number;
  phase: number;
  endless: boolean;
}

/** All but the images, which take too long to decode outside a worker. */
export function openRecipe({ source, files, params, seed, phase, endless }: RecipeData): Recipe {
  const recipe = new Recipe(source, { files }).setSeed(seed).setPhase(phase).setEndless(endless);
  for (const [name, text] of params) recipe.set(name, text);
  return recipe;
}
