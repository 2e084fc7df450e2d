import * as engine from "./engine.js";
import type { Language } from "./shader.js";

/** One option of a pattern, under its command-line name, with its default as text. */
export type OptionInfo = { name: string; help: string; default: string | null } & (
  | { kind: "whole" | "number"; min: number; max: number }
  | { kind: "choice"; choices: string[] }
);

/** One option of `Recipe.image` or `Recipe.material`. Its type is in TypeScript's notation. */
export interface BakeOptionInfo {
  name: string;
  help: string;
  default: string;
  type: string;
}

export interface Look {
  name: string;
  summary: string;
  source: string;
}

/** A word of the recipe language. Several may share a name. */
export interface Word {
  kind: "keyword" | "setting" | "input" | "function" | "option" | "member";
  /**
   * For an option, the function that takes it. For a member, what it follows the dot of: `cells`,
   * the `point` that a scatter visits, or the `top` that it keeps.
   */
  of?: string;
  name: string;
  /** The word in use, such as `sum: s => value`. It may be the name alone. */
  usage: string;
  help: string;
}

export interface Catalog {
  options: OptionInfo[];
  /** The usual values, and the ids. */
  values: string[];
  /** Those of `values` that are ids. */
  identities: string[];
  looks: Look[];
  /** The recipe language's functions. Several forms may share a name. */
  functions: { name: string; usage: string; help: string }[];
  /** Every built-in word of the language, functions included, for an editor. */
  words: Word[];
  imageOptions: BakeOptionInfo[];
  materialOptions: BakeOptionInfo[];
  languages: Language[];
  /** The programs that a material can be made for. */
  targets: string[];
  /** How far from the origin a sample may be, in cells. */
  maxCoordinate: number;
  maxSourceBytes: number;
  /** The most samples in a file, frames included. */
  maxFileSamples: number;
}

/** What there is to choose from, for building a user interface. */
export const catalog: Readonly<Catalog> = JSON.parse(engine.catalog());
