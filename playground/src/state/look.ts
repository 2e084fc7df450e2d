// The look view's state, as a recipe.

import { computed } from "@preact/signals";
import { Recipe, RecipeError } from "worley";
import { imageFiles } from "./images.js";
import {
  type ImageFile,
  imageParams,
  paramNamed,
  type RecipeData,
  type TextParam,
  takes,
  textParams,
} from "./inputs.js";
import { asFunctions, compile } from "./library.js";
import { newOwn, type Saved } from "./saved.js";
import { type ChosenImage, INITIAL, lookNamed, NORMAL_MAP, type State, sourceOf } from "./state.js";
import { state, update } from "./store.js";

/** What stands in for a recipe that has never been without a mistake. */
const BLANK = "out color = #808080";

export const source = computed(() => sourceOf(state.value));
const lastGood = computed(() => state.value.own?.lastGood);
const parsed = computed(() => compile(source.value));

export const mistake = computed(() => (parsed.value instanceof RecipeError ? parsed.value : null));

/** Set if the text is a file of functions, whose only mistake is that it has no output. */
export const functionsOnly = computed(() => mistake.value && asFunctions(source.value));

/** The recipe, or its last good version if it has a mistake. */
export function workingVersion(latest: Recipe | RecipeError, lastGood?: string | null): Recipe {
  const working = latest instanceof Recipe ? latest : compile(lastGood ?? BLANK);
  return working instanceof Recipe ? working : new Recipe(BLANK);
}

export const recipe = computed(() => workingVersion(parsed.value, lastGood.value));
export const isBlank = computed(() => mistake.value !== null && !lastGood.value);

/** A parameter's value. While the text has a mistake, the one that is set may not fit. */
export function paramText({ params }: Pick<State, "params">, param: TextParam): string {
  const text = params.get(param.name) ?? "";
  return takes(param, text) ? text : String(param.default);
}

/** The pictures that the recipe has parameters for, less any that the browser has lost. */
export const imagesOf = ({ own }: Pick<State, "own">, recipe: Recipe): ImageFile[] =>
  imageParams(recipe).flatMap(({ name }) => {
    const image = own?.images.find(({ param }) => param === name);
    const file = image && imageFiles.value.get(image.key);
    return image && file ? [{ ...image, file }] : [];
  });

export function recipeData(
  now: Pick<State, "params" | "seed" | "own"> & { endless?: boolean },
  phase: number,
  working = recipe.value,
): RecipeData {
  const { source, files, about } = working;
  const params = textParams(working)
    .filter((param) => paramText(now, param) !== String(param.default))
    .map((param): [string, string] => [param.name, paramText(now, param)]);
  const images = imagesOf(now, working);
  const { seed, endless = false } = now;
  return { source, files, params, images, seed, phase: about.isAnimated ? phase : 0, endless };
}

export const isTransparent = computed(
  () => state.value.view === "looks" && recipe.value.about.alphaOutput !== null,
);

export const hasOutput = (name: string): boolean =>
  recipe.value.about.outputs.some((output) => output.name === name);

/** The map on show: the one chosen, if the preview and the recipe have it. */
export function shownMap({ map, preview }: State): string {
  const exists = hasOutput(map === NORMAL_MAP ? "height" : map);
  return exists && (preview === "flat" || preview === "tiled") ? map : "";
}

/** Takes the editor's text. A default that was retyped wins over its slider. */
export function edit(text: string): void {
  const { look, params, own = newOwn(`my-${look}`) } = state.value;
  const next = compile(text);
  const kept = [...params].filter(([name, value]) => {
    if (next instanceof RecipeError) return true;
    const [before, after] = [paramNamed(recipe.value, name), paramNamed(next, name)];
    return takes(after, value) && (before === undefined || before.default === after?.default);
  });
  const lastGood = next instanceof Recipe || isBlank.value ? null : recipe.value.source;
  update(
    {
      recipe: text === lookNamed(look)?.source ? null : text,
      params: new Map(kept),
      own: { ...own, lastGood },
    },
    "recipe",
  );
}

/** Gives a parameter a picture, or with `null` the built-in one. */
export function chooseImage(param: string, image: Omit<ChosenImage, "param"> | null): void {
  const { look, own = newOwn(`my-${look}`) } = state.value;
  const others = own.images.filter((other) => other.param !== param);
  const images = image === null ? others : [...others, { ...image, param }];
  update({ view: "looks", recipe: source.value, own: { ...own, images } });
}

/** Opens a built-in look, or one of the user's recipes. */
export function openLook(chosen: Pick<State, "look"> | Saved): void {
  const fresh = { recipe: null, own: undefined, params: new Map(), map: "", tile: INITIAL.tile };
  update({ view: "looks", ...fresh, ...chosen });
}
