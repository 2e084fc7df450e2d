// Colours for recipes. Mistakes are found by the real compiler, not here.

import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { tags } from "@lezer/highlight";

const TOKENS: [RegExp, string][] = [
  [/^\/\/.*/, "comment"],
  [/^#\w+/, "color"],
  [/^\d+(\.\d+)?(e[-+]?\d+)?/i, "number"],
  [/^(param|out|set|in)\b/, "keyword"],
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
    const found = TOKENS.find(([pattern]) => stream.match(pattern));
    if (found === undefined) stream.next();
    return found?.[1] ?? null;
  },
  languageData: { commentTokens: { line: "//" } },
});

const style = HighlightStyle.define([
  { tag: tags.comment, color: "var(--muted)" },
  { tag: tags.keyword, color: "var(--keyword)" },
  { tag: [tags.number, tags.color], color: "var(--literal)" },
  { tag: tags.function(tags.variableName), color: "var(--function)" },
  { tag: tags.propertyName, color: "var(--accent)" },
]);

export const recipeLanguage: Extension = [language, syntaxHighlighting(style)];
