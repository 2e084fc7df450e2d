import type { JSX } from "preact";
import type { Param } from "worley";
import { mistake, openLook, paramText, recipe } from "../state/look.js";
import { notify } from "../state/notice.js";
import { forget } from "../state/saved.js";
import { changed, nameOf, type Own, sourceOf } from "../state/state.js";
import { state, update } from "../state/store.js";
import { save } from "../takeaway/download.js";
import { Editor } from "./editor.js";
import { ColorPicker, Section, titled } from "./fields.js";
import { Panel } from "./panel.js";
import { Phase } from "./phase.js";
import { Seed, Slider } from "./slider.js";

function ParamRow({ param }: { param: Param }): JSX.Element {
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
  const file = `${nameOf(now)}.worley`;
  function remove({ id, name }: Own): void {
    openLook({ look: now.look });
    forget(id);
    notify(`${titled(name)} is deleted. Undo brings it back.`);
  }
  return (
    <span>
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

export function LookPanel(): JSX.Element {
  const { seed, params, recipe: edited } = state.value;
  const { about } = recipe.value;
  const error = mistake.value;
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
      </Section>
      <Section title="Recipe" action={<RecipeActions />}>
        <Editor />
        <p class="mistake" role="status" aria-label="Recipe's mistake">
          {error?.message.replace(/^l/, "L")}
        </p>
      </Section>
    </Panel>
  );
}
