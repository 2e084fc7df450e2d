// What `use` and `look` can read: the recipes in the user's gallery, and nothing else.

import { computed } from "@preact/signals";
import { Recipe, type RecipeError } from "worley";
import { parse } from "./inputs.js";
import { nameOfFile, saved } from "./saved.js";

/** As text, so that a slider, which is saved too, does not make recipes be compiled again. */
const namesAndTexts = computed(() =>
  JSON.stringify([...saved.value.values()].map(({ own, recipe }) => [own.name, recipe])),
);

/** Each recipe's text, by its name. */
export const library = computed(() => new Map<string, string>(JSON.parse(namesAndTexts.value)));

/** A dropped file brings no folder with it, so only the end of a path counts. */
function read(path: string, pathsByName: Map<string, string>): string {
  // The command that the page offers writes each file at its path.
  if (/^(.:)?\//.test(path)) throw new Error("write its name without the folders before it");
  const name = nameOfFile(path);
  const namesake = pathsByName.get(name);
  if (namesake !== undefined) throw new Error(`the gallery cannot tell it from ${namesake}`);
  pathsByName.set(name, path);
  const text = library.value.get(name);
  if (text === undefined) throw new Error("it is not in your gallery; drop the file on the page");
  return text;
}

export const compile = (source: string, asked = new Map<string, string>()): Recipe | RecipeError =>
  parse(source, (path) => read(path, asked));

/** The gallery's recipes that a text asks for, even if it then has a mistake. */
export function namesUsedBy(source: string): string[] {
  const asked = new Map<string, string>();
  compile(source, asked);
  return [...asked.keys()];
}

/** The text with an output added, if it defines functions and lacks nothing but an output. */
export function asFunctions(source: string): Recipe | null {
  // The pattern only saves compiling the whole gallery at each keystroke.
  if (!/\bfn\s/.test(source) || compile(source) instanceof Recipe) return null;
  const completed = compile(`${source}\nout no_output_ = 0`);
  return completed instanceof Recipe && completed.about.functions.length > 0 ? completed : null;
}

/** The names of the gallery's files of functions. */
export const functionFiles = computed(() =>
  [...library.value].filter(([, text]) => asFunctions(text) !== null).map(([name]) => name),
);
