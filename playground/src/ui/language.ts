// Colours for recipes. Mistakes are found by the real compiler, not here.

import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { tags } from "@lezer/highlight";
import { catalog } from "worley";

const keywords = catalog.words.filter(({ kind }) => kind === "keyword").map(({ name }) => name);
/** No word is reserved: a statement's first is a keyword unless it is the name being defined. */
const FIRST_WORD = new RegExp(`^(${keywords.join("|")})\\b(?!\\s*=)`);
const PARAM_WORD = /^(image|in)\b/;

const TOKENS: [RegExp, string][] = [
  [/^\/\/.*/, "comment"],
  [/^#\w+/, "color"],
  [/^\d+(\.\d+)?(e[-+]?\d+)?/i, "number"],
  [/^"[^"]*"?/, "string"],
  [/^=>/, "keyword"],
  [/^\w+(?=\()/, "variableName.function"],
  [/^\.\./, "operator"],
  [/^\.\w+/, "propertyName"],
  [/^\w+/, "variableName"],
];

const language = StreamLanguage.define({
  startState: () => ({ isInComment: false }),
  token(stream, state) {
    if (state.isInComment || stream.match("/*")) {
      state.isInComment = !stream.match(/^.*?\*\//);
      if (state.isInComment) stream.skipToEnd();
      return "comment";
    }
    const statement = stream.string.slice(Math.max(stream.pos - 200, 0), stream.pos);
    if (/(^|[;{])\s*$/.test(statement) && stream.match(FIRST_WORD)) return "keyword";
    if (/\bparam\s[^;]*=[^;]*$/.test(statement) && stream.match(PARAM_WORD)) return "keyword";
    const found = TOKENS.find(([pattern]) => stream.match(pattern));
    if (found === undefined) stream.next();
    return found?.[1] ?? null;
  },
  languageData: { commentTokens: { line: "//" } },
});

const style = HighlightStyle.define([
  { tag: tags.comment, color: "var(--muted)" },
  { tag: tags.keyword, color: "var(--keyword)" },
  { tag: [tags.number, tags.color, tags.string], color: "var(--literal)" },
  { tag: tags.function(tags.variableName), color: "var(--function)" },
  { tag: tags.propertyName, color: "var(--accent)" },
]);

export const recipeLanguage: Extension = [language, syntaxHighlighting(style)];
