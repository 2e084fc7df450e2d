// Makes a file in a worker, and saves it.

import { signal } from "@preact/signals";
import { proxy } from "comlink";
import { Helper, Stopped } from "../worker/helper.js";
import type { Plan } from "./plan.js";

const baker = new Helper();

/** The fraction that is done, while a file is being made. */
export const progress = signal<number | null>(null);

export const cancel = (): void => baker.stop();

/** The size of the file that was saved, or null if it was cancelled. */
export async function download({ order, file }: Plan): Promise<number | null> {
  let isOver = false;
  const report = proxy((done: number): void => {
    if (!isOver) progress.value = done;
  });
  progress.value = 0;
  try {
    const blob = await baker.run((jobs) => jobs.make(order, report));
    const href = URL.createObjectURL(blob);
    Object.assign(document.createElement("a"), { href, download: file }).click();
    // The browser reads the file after the click returns.
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    return blob.size;
  } catch (error) {
    if (error instanceof Stopped) return null;
    throw error;
  } finally {
    isOver = true;
    progress.value = null;
    // WebAssembly's memory never shrinks, so this is how it is given back.
    baker.stop();
  }
}
