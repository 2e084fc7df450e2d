import { type Param, Recipe, RecipeError } from "worley";

export function parse(source: string): Recipe | RecipeError {
  try {
    return new Recipe(source);
  } catch (error) {
    if (error instanceof RecipeError) return error;
    throw error;
  }
}

export const paramNamed = ({ about }: Recipe, name: string): Param | undefined =>
  about.params.find((param) => param.name === name);

export function takes(param: Param | undefined, text: string): boolean {
  if (param?.kind === "color") return text.startsWith("#");
  const number = Number.parseFloat(text);
  return param !== undefined && param.min <= number && number <= param.max;
}

/** A recipe and its inputs, as plain data that a worker can be sent. */
export interface RecipeData {
  source: string;
  params: [name: string, text: string][];
  seed: number;
  phase: number;
}

export function openRecipe({ source, params, seed, phase }: RecipeData): Recipe {
  const recipe = new Recipe(source).setSeed(seed).setPhase(phase);
  for (const [name, text] of params) recipe.set(name, text);
  return recipe;
}
