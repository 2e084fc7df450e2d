import type { JSX } from "preact";
import type { Param } from "worley";
import { edit, mistake, paramText, recipe } from "../state/look.js";
import { changed, sourceOf } from "../state/state.js";
import { state, update } from "../state/store.js";
import { Editor } from "./editor.js";
import { ColorPicker, Section, Seed, Slider, titled } from "./fields.js";
import { Phase } from "./phase.js";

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

export function LookPanel(): JSX.Element {
  const { look, seed, params, recipe: edited } = state.value;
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
  const revert = (
    <button
      type="button"
      class="quiet"
      disabled={edited === null}
      onClick={() => edit(sourceOf({ ...state.value, recipe: null }))}
    >
      Revert to {titled(look).toLowerCase()}
    </button>
  );
  return (
    <aside class="panel looks" aria-label="Look">
      <hgroup>
        <h2>{edited === null ? titled(look) : "Your recipe"}</h2>
        <p>
          {edited === null
            ? summary.replace(/^.*?: (.)/, (_, first) => first.toUpperCase())
            : summary}
        </p>
      </hgroup>
      <Section title="Parameters" action={reset}>
        {about.params.map((param) => (
          <ParamRow key={param.name} param={param} />
        ))}
        {about.isAnimated && <Phase />}
        <Seed value={seed} onChange={(seed) => update({ seed })} />
      </Section>
      <Section title="Recipe" action={revert}>
        <Editor />
        <p class="mistake" role="status" aria-label="Recipe's mistake">
          {error?.message.replace(/^l/, "L")}
        </p>
      </Section>
    </aside>
  );
}
