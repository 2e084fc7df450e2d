// Recipes that the user gives the page.

import { catalog } from "worley";
import { asFunctions, namesUsedBy } from "../state/library.js";
import { openLook, source } from "../state/look.js";
import { keepFile, nameOfFile, type Saved, savedNamed } from "../state/saved.js";
import { state } from "../state/store.js";

/** Puts it in the gallery, and gives a remark if there is one. */
export async function addRecipe(file: File): Promise<string | null> {
  const most = catalog.maxSourceBytes;
  if (file.size > most) throw new Error(`a recipe is at most ${most} bytes long`);
  const text = (await file.text()).replace(/\r\n?/g, "\n");
  const displaced = keepFile(nameOfFile(file.name), text, state.value);
  return displaced && `The earlier ${file.name} is kept as ${displaced}.`;
}

/** Opens the one among these files that uses the others. If the open recipe needs them all, it stays. */
export function openMainRecipe(files: File[]): void {
  const added = files.flatMap(({ name }) => savedNamed(nameOfFile(name)) ?? []);
  const isAmong = (names: string[], { own }: Saved): boolean => names.includes(own.name);
  const usedByOpen = namesUsedBy(source.value);
  const usedByAdded = added.flatMap(({ recipe }) => namesUsedBy(recipe));
  const candidates = added.filter((entry) => !isAmong(usedByOpen, entry));
  const unused = candidates.filter((entry) => !isAmong(usedByAdded, entry));
  const main =
    unused.find(({ recipe }) => asFunctions(recipe) === null) ??
    unused[0] ??
    added.find(({ own }) => own.id === state.value.own?.id) ??
    candidates[0];
  if (main !== undefined) openLook(main);
}
