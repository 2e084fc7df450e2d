import { computed } from "@preact/signals";
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import type { Param } from "worley";
import { openFiles } from "../files/open.js";
import { namesUsedBy } from "../state/library.js";
import { functionsOnly, mistake, openLook, paramText, recipe, source } from "../state/look.js";
import { notify } from "../state/notice.js";
import { forget, nameOfFile, savedNamed } from "../state/saved.js";
import { changed, nameOf, type Own, sourceOf } from "../state/state.js";
import { state, update } from "../state/store.js";
import { save } from "../takeaway/download.js";
import { Editor } from "./editor.js";
import { ColorPicker, FileInput, Section, Switch, titled } from "./fields.js";
import { openSaved } from "./gallery.js";
import { ImageRow } from "./image-row.js";
import { Panel } from "./panel.js";
import { Phase } from "./phase.js";
import { Seed, Slider } from "./slider.js";

function ParamRow({ param }: { param: Param }): JSX.Element {
  if (param.kind === "image") return <ImageRow param={param} />;
  const { name, help } = param;
  const text = paramText(state.value, param);
  const onChange = (value: number | string): void => {
    const params = changed(state.value.params, name, String(value), String(param.default));
    update({ params }, `param ${name}`);
  };
  const common = { label: titled(name), help, onChange };
  if (param.kind === "color") return <ColorPicker {...common} value={text} />;
  const { min, max } = param;
  return (
    <Slider {...common} {...{ min, max }} whole={param.kind === "whole"} value={Number(text)} />
  );
}

function RecipeActions(): JSX.Element {
  const now = state.value;
  const { own } = now;
  const input = useRef<HTMLInputElement>(null);
  const file = `${nameOf(now)}.worley`;
  function remove({ id, name }: Own): void {
    openLook({ look: now.look });
    forget(id);
    notify(`${titled(name)} is deleted. Undo brings it back.`);
  }
  return (
    <span>
      <button
        type="button"
        class="quiet"
        title="Recipes, and the files and pictures that they read"
        onClick={() => input.current?.click()}
      >
        Import
      </button>
      <FileInput input={input} onFiles={openFiles} />
      {own !== undefined && now.recipe !== null && (
        <button type="button" class="quiet" onClick={() => remove(own)}>
          Delete
        </button>
      )}
      <button type="button" class="quiet" onClick={() => save(new Blob([sourceOf(now)]), file)}>
        Download .worley
      </button>
    </span>
  );
}

/** With those of the last good version, so that the editor stays still while a line is typed. */
const usedNames = computed(() => [
  ...new Set([...Object.keys(recipe.value.files).map(nameOfFile), ...namesUsedBy(source.value)]),
]);

/** The way to each of the gallery's recipes that this one reads. */
function UsedFiles(): JSX.Element | null {
  const used = usedNames.value.flatMap((name) => savedNamed(name) ?? []);
  if (used.length === 0) return null;
  return (
    <p class="used">
      Uses
      {used.map((entry) => (
        <button key={entry.own.id} type="button" class="quiet" onClick={() => openSaved(entry)}>
          {entry.own.name}.worley
        </button>
      ))}
    </p>
  );
}

function Mistake(): JSX.Element {
  const error = mistake.value;
  const text = functionsOnly.value
    ? `With no “out”, this is a file of functions. Another recipe takes them with: use "${nameOf(state.value)}.worley"`
    : error?.file === null
      ? error.message.replace(/^l/, "L")
      : error?.message;
  return (
    <p
      class={functionsOnly.value ? "mistake harmless" : "mistake"}
      role="status"
      aria-label="Recipe's mistake"
    >
      {text}
    </p>
  );
}

export function LookPanel(): JSX.Element {
  const { seed, endless, params, recipe: edited } = state.value;
  const { about } = recipe.value;
  const [summary = ""] = about.description.split("\n");
  const reset = (
    <button
      type="button"
      class="quiet"
      disabled={params.size === 0 && seed === 0}
      onClick={() => update({ params: new Map(), seed: 0 })}
    >
      Reset
    </button>
  );
  return (
    <Panel
      kind="looks"
      label="Look"
      title={titled(nameOf(state.value))}
      summary={
        edited === null ? summary.replace(/^.*?: (.)/, (_, first) => first.toUpperCase()) : summary
      }
    >
      <Section title="Parameters" action={reset}>
        {about.params.map((param) => (
          <ParamRow key={param.name} param={param} />
        ))}
        {about.isAnimated && <Phase />}
        <Seed value={seed} onChange={(seed) => update({ seed })} />
        <div class="switches">
          <Switch
            label="Endless"
            help="Goes on past the tile without repeating. Downloads then don't tile."
            value={endless}
            onChange={(endless) => update({ endless })}
          />
        </div>
      </Section>
      <Section title="Recipe" action={<RecipeActions />}>
        <UsedFiles />
        <Editor />
        <Mistake />
      </Section>
    </Panel>
  );
}
