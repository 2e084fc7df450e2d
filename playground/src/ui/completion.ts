// What the editor offers while a recipe is typed, and how it explains the word under the pointer.

import {
  acceptCompletion,
  autocompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
  moveCompletionSelection,
  selectedCompletion,
} from "@codemirror/autocomplete";
import { syntaxTree } from "@codemirror/language";
import type { EditorState, Extension } from "@codemirror/state";
import {
  type Command,
  type EditorView,
  hoverTooltip,
  keymap,
  type Tooltip,
} from "@codemirror/view";
import { type Offer, wordsAfter } from "./words.js";

/** Of equally good matches, those that belong to the place come first. */
const BOOSTS: Partial<Record<Offer["kind"], number>> = { option: 2, keyword: 2, name: 1, input: 1 };

const tokenBefore = (state: EditorState, pos: number): { name: string; from: number } =>
  syntaxTree(state).resolveInner(pos, -1);

const element = (tag: string, ...children: (Node | string)[]): HTMLElement => {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
};

/** The compiler's help puts code between backticks. */
const formatted = (tag: string, help: string): HTMLElement =>
  element(tag, ...help.split("`").map((part, index) => (index % 2 ? element("code", part) : part)));

function completionOf({ kind, name, usage, help }: Offer): Completion {
  return {
    label: name,
    detail: usage.slice(name.length) || (kind === "option" ? ":" : ""),
    boost: BOOSTS[kind] ?? 0,
    ...(help === "" ? {} : { info: () => formatted("p", help) }),
    ...(kind === "option" ? { apply: `${name}: ` } : {}),
  };
}

function offer(context: CompletionContext): CompletionResult | null {
  const { state, pos, explicit } = context;
  const token = tokenBefore(state, pos);
  if (/comment|number|color/.test(token.name)) return null;

  const isQuoted = token.name === "string";
  const from = isQuoted ? token.from + 1 : (context.matchBefore(/\w+/)?.from ?? pos);
  if (from === pos && !explicit && !context.matchBefore(/[\w)]\.|"/)) return null;
  const offers = wordsAfter(state.sliceDoc(0, from));
  const options = offers.filter(({ kind }) => isQuoted === (kind === "file")).map(completionOf);
  return { from, options, validFor: isQuoted ? /^[^"]*$/ : /^\w+$/ };
}

/** A name may be an option, a function and a value at once, so what follows it decides. */
function meaningsOf(state: EditorState, from: number, to: number): Offer[] {
  const name = state.sliceDoc(from, to);
  const all = wordsAfter(state.sliceDoc(0, from)).filter((word) => word.name === name);
  const next = state.sliceDoc(to, to + 1);
  const kind = { ":": "option", "(": "function" }[next];
  const fitting = all.filter((word) =>
    kind === undefined ? !["option", "function"].includes(word.kind) : word.kind === kind,
  );
  return fitting.length > 0 ? fitting : all;
}

function explain({ state }: EditorView, pos: number): Tooltip | null {
  const word = state.wordAt(pos);
  if (word === null || tokenBefore(state, word.to).name === "comment") return null;
  const meanings = meaningsOf(state, word.from, word.to).filter(
    ({ name, usage, help }) => help !== "" || usage !== name,
  );
  if (meanings.length === 0) return null;
  const entries = meanings.flatMap(({ usage, help }) => [
    element("dt", usage),
    formatted("dd", help),
  ]);
  const dom = Object.assign(element("dl", ...entries), { className: "meaning" });
  return { pos: word.from, end: word.to, above: true, create: () => ({ dom }) };
}

const acceptChosenOrFirst: Command = (view) =>
  (selectedCompletion(view.state) !== null || moveCompletionSelection(true)(view)) &&
  acceptCompletion(view);

/** Nothing is chosen until an arrow key, Tab or a click chooses it, so Enter still ends a line. */
export const recipeCompletion: Extension = [
  autocompletion({ override: [offer], selectOnOpen: false, icons: false }),
  keymap.of([{ key: "Tab", run: acceptChosenOrFirst }]),
  hoverTooltip(explain, { hideOnChange: true }),
];
