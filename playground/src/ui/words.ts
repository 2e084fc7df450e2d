// Which words can stand at a place in a recipe. The words and their help are the compiler's.
//
// Text that is being typed seldom parses, so the place is judged from the characters before it.

import { catalog, Recipe, type Word } from "worley";
import { compile, library } from "../state/library.js";
import { functionsOnly, recipe } from "../state/look.js";
import { nameOfFile } from "../state/saved.js";

export type Offer = Pick<Word, "name" | "usage" | "help"> & {
  kind: Word["kind"] | "name" | "file";
};

const QUOTE_OR_COMMENT = /"[^"\n]*"?|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/g;
/** A statement's name, up to the start of its value. */
const DEFINITION = /(?:^|[;{])[ \t]*(?:(?:param|out)[ \t]+)?([A-Za-z_]\w*)\s*=(?![=>])\s*/gm;
const FUNCTION = /\bfn[ \t]+(\w+)\s*\(([^)]*)\)/g;
const LAMBDA_ARGUMENT = /(\w+)\s*=>/g;
/** A line that ends with an operator goes on. */
const STATEMENT_END = /[^\s=+\-*/?:,&|<>][ \t]*[\n;]/g;

const builtIn = (kind: Word["kind"], of?: string): Word[] =>
  catalog.words.filter((word) => word.kind === kind && word.of === of);

const offer = (kind: Offer["kind"], name: string, help = ""): Offer => ({
  kind,
  name,
  usage: name,
  help,
});

const COMPONENTS = [..."xyzwrgb"].map((name) => offer("member", name));

/** Where each bracket that is still open at the end of `code` stands, outermost first. */
function openBrackets(code: string): number[] {
  const open: number[] = [];
  for (const { 0: found, index } of code.matchAll(/"[^"\n]*"?|[(){}]/g)) {
    if (found === "(" || found === "{") open.push(index);
    if (found === ")" || found === "}") open.pop();
  }
  return open;
}

/** The innermost call that is open at the end of `code`, from its function's name on. */
function openCall(code: string): string {
  const at = openBrackets(code).at(-1);
  if (at === undefined || code[at] !== "(") return "";
  return (code.slice(Math.max(at - 64, 0), at).match(/\w*$/)?.[0] ?? "") + code.slice(at);
}

const calleeOf = (call: string): string | undefined => call.match(/^(\w+)\(/)?.[1];

/** The recipe that a call to `look` names. */
function lookOf(call: string): Recipe | undefined {
  const [, name = ""] = call.match(/^look\(\s*"([^"]*)"/) ?? [];
  const source =
    catalog.looks.find((look) => look.name === name)?.source ?? library.value.get(nameOfFile(name));
  const found = source === undefined ? undefined : compile(source);
  return found instanceof Recipe ? found : undefined;
}

/** What can follow the dot of the value that starts `code`. */
function membersOfValue(code: string): Offer[] {
  switch (calleeOf(code)) {
    case "cells":
      return builtIn("member", "cells");
    case "scatter":
      return code.match(/\b(sum|top)\s*:/)?.[1] === "top" ? builtIn("member", "top") : COMPONENTS;
    case "look":
      return lookOf(code)?.about.outputs.map(({ name, help }) => offer("member", name, help)) ?? [];
    default:
      return COMPONENTS;
  }
}

/** The names that the end of `code` can read, with what can follow the dot of each. */
function namesInScope(code: string): Map<string, () => Offer[]> {
  const names = new Map<string, () => Offer[]>();
  const outsideBodies = code.replace(/\{(?:[^{}]|\{[^{}]*\})*\}/g, "0");
  for (const { 0: found, 1: name = "", index } of outsideBodies.matchAll(DEFINITION)) {
    names.set(name, () => membersOfValue(outsideBodies.slice(index + found.length)));
  }
  const ends = code.slice(0, openBrackets(code)[0]).matchAll(STATEMENT_END);
  const statement = code.slice([...ends].at(-1)?.index);
  const point = builtIn("member", "point");
  // An argument has the type of whatever is passed.
  const any = [...builtIn("member", "cells"), ...builtIn("member", "top"), ...COMPONENTS];
  for (const [, , list = ""] of statement.matchAll(FUNCTION)) {
    for (const name of list.match(/\w+/g) ?? []) names.set(name, () => any);
  }
  for (const [, name = ""] of statement.matchAll(LAMBDA_ARGUMENT)) names.set(name, () => point);
  return names;
}

/** `code` ends just before the dot. */
function members(code: string): Offer[] {
  if (code.endsWith(")")) return membersOfValue(openCall(code.slice(0, -1)));
  const [, owner = ""] = code.slice(-65).match(/(?<![\w.])(\w+)$/) ?? [];
  return namesInScope(code).get(owner)?.() ?? COMPONENTS;
}

function options(call: string): Offer[] {
  const params = lookOf(call)?.about.params ?? [];
  const own = params.map(({ name, help }) => offer("option", name, help));
  return [...own, ...builtIn("option", calleeOf(call))];
}

function values(code: string): Offer[] {
  const { about } = functionsOnly.value ?? recipe.value;
  const helpOf = (name: string): string | undefined =>
    [...about.params, ...about.outputs].find((known) => known.name === name)?.help;
  const names = [...namesInScope(code).keys()].map((name) => offer("name", name, helpOf(name)));
  // Those that were typed since the text last had no mistake.
  const typed = [...code.matchAll(FUNCTION)]
    .map(([, name = "", list]) => ({ ...offer("function", name), usage: `${name}(${list})` }))
    .filter(({ name }) => about.functions.every((known) => known.name !== name));
  const own = [...about.functions, ...typed];
  const isHidden = ({ name }: Offer): boolean => own.some((other) => other.name === name);
  const functions = builtIn("function").filter((word) => !isHidden(word));
  return [...names, ...builtIn("input"), ...own, ...functions];
}

function files(isLook: boolean): Offer[] {
  const kept = [...library.value.keys()].map((name) => offer("file", `${name}.worley`));
  const looks = catalog.looks.map(({ name, summary }) => offer("file", name, summary));
  return isLook ? [...looks, ...kept] : kept;
}

/** The words that could follow `before`, which is the text up to where a word starts. */
export function wordsAfter(before: string): Offer[] {
  const code = before.replace(QUOTE_OR_COMMENT, (found) => (found[0] === '"' ? found : " "));
  const line = code.slice(Math.max(code.lastIndexOf("\n"), code.lastIndexOf(";")) + 1).trimStart();
  if (/\b(use\s*|look\(\s*)"$/.test(line)) return files(line.includes("look("));
  if (code.endsWith(".") && !code.endsWith("..")) return members(code.slice(0, -1));
  if (/^set\s+$/.test(line)) return builtIn("setting");
  if (/^(param|out|fn)\s+$/.test(line)) return [];

  const keywords = builtIn("keyword");
  const isImage = ({ name }: Word): boolean => name === "image";
  if (/^param\s+\w+\s*=\s*$/.test(line)) return keywords.filter(isImage);
  const call = openCall(code);
  if (call !== "") return [...(call.trimEnd().endsWith(",") ? options(call) : []), ...values(code)];
  if (!/(^|\{)\s*$/.test(line)) return values(code);
  const isInBody = openBrackets(code).length > 0;
  const starts = keywords.filter((word) => !isImage(word) && isInBody === (word.name === "return"));
  return [...starts, ...values(code)];
}
