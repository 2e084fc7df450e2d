// The files of the pictures that the user's recipes sample. They are too large for `localStorage`, so
// a recipe holds only a key into IndexedDB.

import { signal } from "@preact/signals";
import { delMany, get, keys, set } from "idb-keyval";
import { newId, saved } from "./saved.js";

const PREFIX = "worley-playground-image-";

/** By key. It keeps those that were replaced too, as an undo may bring them back. */
export const imageFiles = signal<ReadonlyMap<string, Blob>>(new Map());

function hold(key: string, file: Blob): void {
  imageFiles.value = new Map(imageFiles.value).set(key, file);
}

export const newImageKey = (): string => PREFIX + newId();

/** Says whether the file will outlast a reload. */
export function keepImage(key: string, file: Blob): Promise<boolean> {
  hold(key, file);
  return Promise.resolve()
    .then(() => set(key, file))
    .then(
      () => true,
      () => false,
    );
}

const keysInUse = (): string[] =>
  [...saved.value.values()].flatMap(({ own }) => own.images.map(({ key }) => key));

/** A file that can't be read back is reported beside its parameter. */
async function load(): Promise<void> {
  const missing = keysInUse().filter((key) => !imageFiles.value.has(key));
  await Promise.allSettled(
    missing.map(async (key) => {
      const file = await get(key);
      if (file instanceof Blob) hold(key, file);
    }),
  );
}

async function deleteUnused(): Promise<void> {
  const stored = (await keys()).map(String).filter((key) => key.startsWith(PREFIX));
  const needed = new Set([...keysInUse(), ...imageFiles.value.keys()]);
  await delMany(stored.filter((key) => !needed.has(key)));
}

/** Reads the files of the saved recipes, and those that other tabs add. Call after `followSaved`. */
export async function followImages(): Promise<void> {
  await load();
  addEventListener("storage", load);
  // What a closed storage holds does no harm.
  deleteUnused().catch(() => {});
}
