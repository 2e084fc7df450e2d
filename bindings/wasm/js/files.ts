// What baking a pattern and baking a recipe have in common.

export type Format = "png" | "exr" | "npy" | "ktx2" | "dds" | "gif";

export interface BakeOptions {
  /** Pixels along each axis, x first. One number is a square. */
  size?: number | readonly number[] | undefined;
  /** Bits per channel. The default depends on the format, as on the command line. */
  bits?: 8 | 16 | 32 | undefined;
  /** Called with the fraction that is done. What it throws is thrown when the bake ends. */
  onProgress?: ((done: number) => void) | undefined;
}

export const listOf = (numbers: number | readonly number[]): readonly number[] =>
  typeof numbers === "number" ? [numbers] : numbers;

/** Hands the options to the engine, and keeps a callback's exception from passing through it. */
export function bake<T>(
  { size, onProgress, ...rest }: BakeOptions,
  run: (request: string, watcher: { progress(done: number): void }) => T,
): T {
  const thrown: unknown[] = [];
  const progress = (done: number): void => {
    try {
      if (thrown.length === 0) onProgress?.(done);
    } catch (error) {
      thrown.push(error);
    }
  };
  const request = JSON.stringify(
    { ...rest, size: size === undefined ? size : listOf(size) },
    check,
  );
  const result = run(request, { progress });
  if (thrown.length > 0) throw thrown[0];
  return result;
}

/** JSON would turn NaN into null, which means the default. */
function check(name: string, value: unknown): unknown {
  const isWhole = ["size", "bits", "antialias", "frames"].includes(name);
  for (const number of [value].flat()) {
    if (typeof number !== "number") continue;
    if (isWhole ? !(Number.isSafeInteger(number) && number >= 0) : !Number.isFinite(number)) {
      throw new RangeError(`${name}: must be ${isWhole ? "whole" : "finite"}, not ${number}`);
    }
  }
  return value;
}
