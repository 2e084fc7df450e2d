// What baking a pattern and baking a recipe have in common.

import type { ImageSettings } from "./generated/options.js";

export type Format = "png" | "exr" | "npy" | "ktx2" | "dds" | "gif" | "raw";

export interface BakeOptions extends Pick<ImageSettings, "size" | "bits">, Listeners {}

export interface Listeners {
  /** Called with the fraction that is done. To stop the bake, throw. */
  onProgress?: ((done: number) => void) | undefined;
  /** Told of a seam, or of a map that was scaled or clipped. The default is `console.warn`. */
  onNote?: ((note: string) => void) | undefined;
}

interface Watcher {
  progress(done: number): boolean;
  note(text: string): void;
}

export const listOf = (numbers: number | readonly number[]): readonly number[] =>
  typeof numbers === "number" ? [numbers] : numbers;

/** Hands the options to the engine, and keeps a callback's exception from passing through it. */
export function bake<T>(
  { size, onProgress, onNote = console.warn, ...rest }: BakeOptions,
  run: (request: string, watcher: Watcher) => T,
): T {
  const thrown: unknown[] = [];
  const progress = (done: number): boolean => {
    try {
      onProgress?.(done);
    } catch (error) {
      thrown.push(error);
    }
    return thrown.length === 0;
  };
  const request = JSON.stringify(
    { ...rest, size: size === undefined ? size : listOf(size) },
    check,
  );
  const notes: string[] = [];
  let result: T;
  try {
    result = run(request, { progress, note: (text) => notes.push(text) });
  } catch (error) {
    throw thrown.length > 0 ? thrown[0] : error;
  }
  for (const note of notes) onNote(note);
  return result;
}

/** JSON would turn NaN into null, which means the default. */
function check(name: string, value: unknown): unknown {
  for (const number of [value].flat()) {
    if (typeof number === "number" && !Number.isFinite(number)) {
      throw new RangeError(`${name}: must be finite, not ${number}`);
    }
  }
  return value;
}
