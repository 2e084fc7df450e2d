import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "@playwright/test";

/** The native `worley` command. */
export const WORLEY = process.env.WORLEY ?? "worley";

/** A folder of the present test's own. */
export function scratch() {
  const folder = test.info().outputPath("scratch");
  mkdirSync(folder, { recursive: true });
  return folder;
}

/** Runs the command with these words, and gives what it prints. */
export const worley = (words) =>
  execFileSync(WORLEY, words.split(" "), { cwd: scratch() }).toString();

/** The bytes that the command writes as `file`. */
export function native(words, file = "native.png") {
  worley(`${words} -o ${file}`);
  return readFileSync(join(scratch(), file));
}

/** Much faster than `toEqual` on large arrays. */
export const sameBytes = (a, b) => Buffer.from(a).equals(Buffer.from(b));
