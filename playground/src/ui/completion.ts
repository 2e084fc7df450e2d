// What the editor offers while a recipe is typed.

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
import type { Extension } from "@codemirror/state";
import { type Command, keymap } from "@codemirror/view";
import { catalog } from "worley";

/** A statement's name, and whether its value starts with a call of `cells`. */
const DEFINITION = /(?:^|;)[ \t]*(?:(?:param|out)[ \t]+)?([A-Za-z_]\w*)\s*=(?!=)\s*(cells\b)?/gm;

const functions = catalog.functions.map(
  ({ name, usage, help }): Completion => ({
    label: name,
    detail: usage.slice(name.length),
    info: help,
  }),
);
const cellValues = catalog.cellValues.map((label): Completion => ({ label }));
const components = [..."xyzwrgb"].map((label): Completion => ({ label }));

function offer(context: CompletionContext): CompletionResult | null {
  const { state, pos, explicit } = context;
  const { from = pos, text: typed = "" } = context.matchBefore(/\w+/) ?? {};
  const isInLiteral = /comment|number|color/.test(syntaxTree(state).resolveInner(pos, -1).name);
  if (isInLiteral) return null;

  const definitions = [...state.doc.toString().matchAll(DEFINITION)].filter(
    (found) => found.index + found[0].length <= from,
  );
  const [, owner] = context.matchBefore(/([A-Za-z_]\w*|\))\.\w*/)?.text.match(/^(.*)\./) ?? [];
  if (owner !== undefined) {
    const isCells = owner === ")" || definitions.some(([, name, call]) => name === owner && call);
    return { from, options: isCells ? cellValues : components, validFor: /^\w*$/ };
  }
  if (typed === "" && !explicit) return null;
  const names = [...definitions.map(([, name = ""]) => name), ...catalog.inputs];
  const options = [...names.map((label) => ({ label, boost: 1 })), ...functions];
  return { from, options, validFor: /^\w+$/ };
}

const acceptChosenOrFirst: Command = (view) =>
  (selectedCompletion(view.state) !== null || moveCompletionSelection(true)(view)) &&
  acceptCompletion(view);

/** Nothing is chosen until an arrow key, Tab or a click chooses it, so Enter still ends a line. */
export const recipeCompletion: Extension = [
  autocompletion({ override: [offer], selectOnOpen: false, icons: false }),
  keymap.of([{ key: "Tab", run: acceptChosenOrFirst }]),
];
