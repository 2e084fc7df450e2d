import { defaultKeymap } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { Annotation, EditorState } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { effect } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { catalog, type RecipeError } from "worley";
import { edit, functionsOnly, mistake, source } from "../state/look.js";
import { notify } from "../state/notice.js";
import { recipeCompletion } from "./completion.js";
import { recipeLanguage } from "./language.js";

/** Marks a change that came from the state: a link, an undo or another look. */
const fromState = Annotation.define<true>();

/** A longer text would not fit in a link, and a reload would lose it. */
const withinLimit = EditorState.changeFilter.of(({ newDoc }) => {
  const fits = new Blob([newDoc.toString()]).size <= catalog.maxSourceBytes;
  if (!fits) notify(`A recipe is at most ${catalog.maxSourceBytes} bytes long.`);
  return fits;
});

function diagnose(error: RecipeError, length: number): Diagnostic {
  const { from, to, file, line, problem, help } = error;
  const place = file === null ? "" : `${file}, line ${line}: `;
  const message = place + (help === null ? problem : `${problem}\n${help}`);
  return { from: Math.min(from, length), to: Math.min(to, length), severity: "error", message };
}

/** The least change from one text to another, which leaves the cursor where an undo happened. */
function difference(old: string, next: string): { from: number; to: number; insert: string } {
  const most = Math.min(old.length, next.length);
  let [head, tail] = [0, 0];
  while (head < most && old[head] === next[head]) head++;
  while (head + tail < most && old.at(-1 - tail) === next.at(-1 - tail)) tail++;
  return { from: head, to: old.length - tail, insert: next.slice(head, next.length - tail) };
}

function mount(parent: HTMLElement): () => void {
  const view = new EditorView({
    parent,
    extensions: [
      recipeLanguage,
      withinLimit,
      lineNumbers(),
      bracketMatching(),
      recipeCompletion,
      keymap.of(defaultKeymap),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "Recipe's text" }),
      EditorView.updateListener.of(({ docChanged, transactions, state }) => {
        const isTyped = docChanged && !transactions.some((change) => change.annotation(fromState));
        // CodeMirror takes no update while it is reporting one.
        if (isTyped) queueMicrotask(() => edit(state.doc.toString()));
      }),
    ],
  });
  const stop = effect(() => {
    const [text, error] = [source.value, functionsOnly.value ? null : mistake.value];
    const shown = view.state.doc.toString();
    if (text !== shown) {
      const changes = difference(shown, text);
      const cursor = view.hasFocus
        ? { selection: { anchor: changes.from + changes.insert.length } }
        : {};
      view.dispatch({ changes, ...cursor, annotations: fromState.of(true) });
    }
    view.dispatch(
      setDiagnostics(view.state, error ? [diagnose(error, view.state.doc.length)] : []),
    );
  });
  return () => {
    stop();
    view.destroy();
  };
}

export function Editor(): JSX.Element {
  const holder = useRef<HTMLDivElement>(null);
  useEffect(() => (holder.current ? mount(holder.current) : undefined), []);
  return <div class="editor" ref={holder} />;
}
