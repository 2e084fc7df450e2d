// Makes a file in a worker, and saves it. A bake outlasts the dialog that started it.

import { signal } from "@preact/signals";
import { proxy } from "comlink";
import { messageOf } from "../state/notice.js";
import { Helper, Stopped } from "../worker/helper.js";
import type { Plan } from "./plan.js";

const baker = new Helper();

/** The fraction that is done, while a file is being made. */
export const progress = signal<number | null>(null);

export const cancel = (): void => baker.stop();

export function save(blob: Blob, name: string): void {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  // The browser reads the file after the click returns.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Makes and saves the file, and says how that ended. */
export async function download({ order, file }: Plan): Promise<string> {
  let isOver = false;
  const report = proxy((done: number): void => {
    if (!isOver) progress.value = done;
  });
  progress.value = 0;
  try {
    const { file: blob, notes } = await baker.run((jobs) => jobs.make(order, report));
    save(blob, file);
    const remarks = notes.map((note) => ` Note: ${note}.`).join("");
    return `Made ${file}, ${Math.ceil(blob.size / 1000)} kB.${remarks}`;
  } catch (error) {
    return error instanceof Stopped ? "Cancelled." : messageOf(error);
  } finally {
    isOver = true;
    progress.value = null;
    // WebAssembly's memory never shrinks, so this is how it is given back.
    baker.stop();
  }
}
