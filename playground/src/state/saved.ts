// The user's own recipes, which the browser keeps from one visit to the next.
//
// Each is one item of `localStorage`, so that tabs do not write over each other's. Its text, sliders
// and seed are stored as a link, which has a version and is checked when it is read.

import { signal } from "@preact/signals";
import { decode, encode } from "./link.js";
import { notify } from "./notice.js";
import { INITIAL, type Own, type State } from "./state.js";

const PREFIX = "worley-playground-recipe-";
export const RECIPE_ENDING = /\.worley(\.txt)?$/i;

/** The part of the state that is kept with a recipe. */
export type Saved = Pick<State, "look" | "params" | "seed"> & { recipe: string; own: Own };

/** By id, oldest first. */
export const saved = signal<ReadonlyMap<string, Saved>>(new Map());

/** Each recipe as this tab last had it open. */
const lastOpen = new Map<string, Saved>();

const linkOf = ({ look, recipe, params, seed }: State | Saved): string =>
  encode({ ...INITIAL, look, recipe, params, seed });

/** Ids sort by age. */
export const newId = (): string => `${Date.now()}-${Math.random().toString(36).slice(2)}`;

/** The gallery's name for the file at a path. It is safe as a file's name on any system. */
export function nameOfFile(path: string): string {
  const stem = path.slice(path.lastIndexOf("/") + 1).replace(RECIPE_ENDING, "");
  return (
    stem
      .normalize()
      .match(/[\p{L}\p{M}\p{N}_]+/gu)
      ?.join("-") ?? "recipe"
  ).slice(0, 48);
}

export const savedNamed = (name: string): Saved | undefined =>
  [...saved.value.values()].findLast(({ own }) => own.name === name);

/** A new identity, whose name is no other recipe's. */
export function newOwn(stem: string): Own {
  let name = stem;
  for (let count = 2; savedNamed(name) !== undefined; count++) name = `${stem}-${count}`;
  return { id: newId(), name, lastGood: null, isFromLink: false, images: [] };
}

/**
 * The identity of a link's recipe: the one that it has here already, or else a new one. Two recipes
 * may differ only in their pictures, so a reload says which `id` was open.
 */
export function ownOf(linked: State, id: unknown): Own {
  const alike = [...saved.value.values()].filter(({ recipe }) => recipe === linked.recipe);
  const same = alike.filter((other) => linkOf(other) === linkOf(linked)).map(({ own }) => own);
  return same.find((own) => own.id === id) ?? same[0] ?? { ...newOwn("recipe"), isFromLink: true };
}

function read(id: string): Saved | undefined {
  try {
    const { link, name, lastGood, isFromLink, images = [] } = JSON.parse(localStorage[PREFIX + id]);
    const { look, recipe, params, seed } = decode(link).state;
    if (recipe === null || typeof name !== "string") return undefined;
    return { look, recipe, params, seed, own: { id, name, lastGood, isFromLink, images } };
  } catch {
    // It is absent or damaged, or the browser has closed its storage to this page.
    return undefined;
  }
}

function list(id: string, recipe: Saved | undefined): void {
  const next = new Map(saved.value);
  if (recipe === undefined) next.delete(id);
  else next.set(id, recipe);
  saved.value = next;
}

/** Stores a recipe, or removes it. This tab's gallery follows even if the browser refuses. */
function write(id: string, recipe: Saved | undefined): void {
  list(id, recipe);
  try {
    if (recipe === undefined) localStorage.removeItem(PREFIX + id);
    else localStorage.setItem(PREFIX + id, JSON.stringify({ ...recipe.own, link: linkOf(recipe) }));
  } catch {
    notify("This browser will not keep your recipe in the gallery. Download it to keep it.");
  }
}

export function forget(id: string): void {
  if (lastOpen.delete(id)) write(id, undefined);
}

/** Stores a version that is about to be written over as a recipe of its own, and gives its name. */
function setAside(version: Saved): string {
  const { id, name } = newOwn(version.own.name);
  write(id, { ...version, own: { ...version.own, id, name } });
  return name;
}

/**
 * Stores a file's text. It takes the place of a recipe of the same name, so that `use` finds the
 * latest, and then gives the name that the earlier text is kept under.
 */
export function keepFile(name: string, recipe: string, { look, seed }: State): string | null {
  const earlier = savedNamed(name);
  if (earlier?.recipe === recipe) return null;
  const own = earlier ? { ...earlier.own, lastGood: null } : newOwn(name);
  const displaced = earlier ? setAside(earlier) : null;
  write(own.id, { look, recipe, params: new Map(), seed, own });
  return displaced;
}

/** Saves the recipe that is open, if it is the user's own and has changed. */
export function keep({ look, recipe, params, seed, own }: State): void {
  if (own === undefined) return;
  if (recipe === null) {
    // It has been edited back into the built-in look.
    if (read(own.id)?.recipe === lastOpen.get(own.id)?.recipe) forget(own.id);
    return;
  }
  const last = lastOpen.get(own.id);
  const isSame = last?.recipe === recipe && last.params === params && last.seed === seed;
  if (isSame && last.own.images === own.images) return;

  const stored = read(own.id);
  if (stored !== undefined && stored.recipe !== last?.recipe && stored.recipe !== recipe) {
    // Another tab has edited it meanwhile, so both versions are kept.
    setAside(stored);
  }
  const next = { look, recipe, params, seed, own };
  lastOpen.set(own.id, next);
  write(own.id, next);
}

/** Reads the stored recipes, and follows what other tabs do to them. */
export function followSaved(): void {
  const reread = (key: string | null): void => {
    const id = key?.startsWith(PREFIX) && key.slice(PREFIX.length);
    if (id) list(id, read(id));
  };
  addEventListener("storage", ({ key }) => reread(key));
  try {
    Object.keys(localStorage).sort().forEach(reread);
  } catch {
    // The storage is closed, which `write` reports once there is something to lose.
  }
}
