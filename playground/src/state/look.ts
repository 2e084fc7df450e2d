// The look view's state, as a recipe.

import { computed } from "@preact/signals";
import { type Param, Recipe, RecipeError } from "worley";
import { paramNamed, parse, type RecipeData, takes } from "./inputs.js";
import { lookNamed, NORMAL_MAP, type State, sourceOf } from "./state.js";
import { state, update } from "./store.js";

export const source = computed(() => sourceOf(state.value));
const lookName = computed(() => state.value.look);
const parsed = computed(() => parse(source.value));
let lastGood: { look: string; recipe: Recipe } | undefined;

export const mistake = computed(() => (parsed.value instanceof RecipeError ? parsed.value : null));

/** The last recipe that had no mistake. */
export const recipe = computed(() => {
  const look = lookName.value;
  if (parsed.value instanceof Recipe) lastGood = { look, recipe: parsed.value };
  else if (lastGood?.look !== look) lastGood = { look, recipe: Recipe.look(look) };
  return lastGood.recipe;
});

/** A parameter's value. While the text has a mistake, the one that is set may not fit. */
export function paramText({ params }: State, param: Param): string {
  const text = params.get(param.name) ?? "";
  return takes(param, text) ? text : String(param.default);
}

export function recipeData(now: State, phase: number): RecipeData {
  const { source, about } = recipe.value;
  const params = about.params
    .filter((param) => paramText(now, param) !== String(param.default))
    .map((param): [string, string] => [param.name, paramText(now, param)]);
  return { source, params, seed: now.seed, phase: about.isAnimated ? phase : 0 };
}

export const hasOutput = (name: string): boolean =>
  recipe.value.about.outputs.some((output) => output.name === name);

/** The map on show: the one chosen, if the preview and the recipe have it. */
export function shownMap({ map, preview }: State): string {
  const exists = hasOutput(map === NORMAL_MAP ? "height" : map);
  return exists && (preview === "flat" || preview === "tiled") ? map : "";
}

/** Takes the editor's text. A default that was retyped wins over its slider. */
export function edit(text: string): void {
  const { look, params } = state.value;
  const next = parse(text);
  const kept = [...params].filter(([name, value]) => {
    if (next instanceof RecipeError) return true;
    const param = paramNamed(next, name);
    return takes(param, value) && param?.default === paramNamed(recipe.value, name)?.default;
  });
  update(
    { recipe: text === lookNamed(look)?.source ? null : text, params: new Map(kept) },
    "recipe",
  );
}
