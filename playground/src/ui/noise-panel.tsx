// A control for each of the engine's options, made from its own description of them.

import type { JSX } from "preact";
import { catalog, type OptionInfo } from "worley";
import { hasLattice } from "../draw/overlay.js";
import { COLORS } from "../draw/pen.js";
import { messageOf, notify } from "../state/notice.js";
import {
  applies,
  checkPattern,
  isDistance,
  isIdentity,
  needsEuclidean,
  OPTIONS,
  optionNumber,
  optionText,
  shownSlope,
} from "../state/pattern.js";
import {
  changed,
  INITIAL,
  MAX_DENSITY,
  MAX_PERIOD,
  MAX_Z,
  SLOPES,
  type State,
} from "../state/state.js";
import { state, update } from "../state/store.js";
import { MenuRow, Section, Switch, titled } from "./fields.js";
import { Panel } from "./panel.js";
import { Phase } from "./phase.js";
import { Seed, Slider } from "./slider.js";
import { valueHelp, valueLabel } from "./values.js";

/** Options that are in no group here go under Points. */
const GROUPS = {
  Distance: ["metric", "smoothness"],
  Octaves: ["octaves", "lacunarity", "gain"],
  Warp: ["warp", "warp-frequency", "warp-octaves"],
};

/** Where the useful part of a range is a small part of it. */
const TRACKS: Record<string, [number, number]> = { warp: [0, 2], "warp-frequency": [0.05, 4] };

/** Makes a change, unless the engine refuses it. */
function attempt(change: Partial<State>, gesture?: string): void {
  try {
    checkPattern({ ...state.value, ...change });
    update(change, gesture);
  } catch (error) {
    notify(titled(messageOf(error)));
  }
}

/** The values, of which some need the Euclidean metric. */
export const valueChoices = (now: State) =>
  (catalog.values as State["value"][]).map((value) => ({
    value,
    label: valueLabel(value),
    disabled: needsEuclidean(value) && optionText(now, "metric") !== "euclidean",
  }));

function OptionRow({ option }: { option: OptionInfo }): JSX.Element {
  const now = state.value;
  const { name, help } = option;
  const text = optionText(now, name);
  const set = (value: number | string): void =>
    attempt({ options: changed(now.options, name, String(value), option.default) }, name);
  const common = { label: titled(name), help, disabled: !applies(now, name), onChange: set };

  if (option.kind !== "choice") {
    if (name === "seed") return <Seed value={Number(text)} onChange={set} />;
    const { min, max } = option;
    const whole = option.kind === "whole";
    return (
      <Slider {...common} {...{ min, max, whole }} track={TRACKS[name]} value={Number(text)} />
    );
  }
  const [kind = "", exponent] = text.split(":");
  const isEuclideanOnly = needsEuclidean(now.value) || optionNumber(now, "variety") > 0;
  const choices = option.choices
    .map((choice) => choice.replace(":P", ""))
    .map((value) => ({
      value,
      label: titled(value),
      disabled: name === "metric" && value !== "euclidean" && isEuclideanOnly,
    }));
  const choose = (choice: string): void => set(choice === "minkowski" ? "minkowski:3" : choice);
  return (
    <>
      <MenuRow {...common} choices={choices} value={kind} onChange={choose} />
      {name === "metric" && (
        <Slider
          label="Exponent"
          help="Of the Minkowski metric: 1 is Manhattan, and 2 Euclidean"
          min={1}
          max={16}
          track={[1, 8]}
          value={Number(exponent ?? 3)}
          disabled={exponent === undefined}
          onChange={(exponent) => set(`minkowski:${exponent}`)}
        />
      )}
    </>
  );
}

const rows = (wanted: (name: string) => boolean): JSX.Element[] =>
  OPTIONS.filter(({ name }) => wanted(name)).map((option) => (
    <OptionRow key={option.name} option={option} />
  ));

type Flag = { [Name in keyof State]-?: State[Name] extends boolean ? Name : never }[keyof State];

function FlagSwitch({
  name,
  ...rest
}: {
  name: Flag;
  label: string;
  help: string;
  disabled?: boolean;
}): JSX.Element {
  return <Switch {...rest} value={state.value[name]} onChange={(on) => attempt({ [name]: on })} />;
}

const LEGEND = [
  ["f1", "The dashes go to the nearest point. F1 is the same all along the solid line."],
  ["f2", "The same for the second nearest point."],
  ["edge", "The dashes go to the border, past which another point is the nearest."],
] as const;

function Legend(): JSX.Element {
  return (
    <ul class="help legend" aria-label="The probe's lines">
      {LEGEND.map(([name, text]) => (
        <li key={name} style={{ borderColor: COLORS[name] }}>
          <b>{valueLabel(name)}.</b> {text}
        </li>
      ))}
    </ul>
  );
}

export function NoisePanel(): JSX.Element {
  const now = state.value;
  const { options, slope, density, animate, tiling, period, slice, z, invert } = INITIAL;
  const reset = (
    <button
      type="button"
      class="quiet"
      onClick={() => update({ options, slope, density, animate, tiling, period, slice, z, invert })}
    >
      Reset all
    </button>
  );
  const grouped = Object.values(GROUPS).flat();
  return (
    <Panel kind="noise" label="Noise" title={valueLabel(now.value)} summary={valueHelp(now.value)}>
      <Section title="Show" action={reset}>
        <div class="switches">
          <FlagSwitch
            name="invert"
            label="Invert"
            help="Swaps black and white"
            disabled={isIdentity(now.value)}
          />
          <FlagSwitch
            name="lattice"
            label="Lattice"
            help="The boxes in which points are placed. A warp hides them."
            disabled={!hasLattice(now)}
          />
          <FlagSwitch
            name="points"
            label="Dots"
            help="The points that distances are measured to, with rings for their weights. A hollow one has no cell. A warp hides them."
            disabled={!hasLattice(now)}
          />
          <FlagSwitch
            name="probe"
            label="Probe"
            help="Point at the picture, or tap it, to see how the values there come about"
          />
        </div>
        {now.probe && <Legend />}
        <MenuRow
          label="Slope"
          help="Shows how fast the value changes along an axis. Mid grey is level."
          choices={SLOPES.map((value) => ({ value, label: value ? `Along ${value}` : "None" }))}
          value={shownSlope(now) ?? ""}
          disabled={!isDistance(now.value)}
          onChange={(slope) => attempt({ slope })}
        />
      </Section>
      <Section title="Points">
        {rows((name) => !grouped.includes(name))}
        <Slider
          label="Density"
          help="Points to a cell in the middle of a round spot. In a recipe, any picture can set it."
          min={1}
          max={MAX_DENSITY}
          track={[1, 128]}
          value={now.density}
          disabled={!applies(now, "density")}
          onChange={(density) => attempt({ density }, "density")}
        />
      </Section>
      {Object.entries(GROUPS).map(([title, names]) => (
        <Section key={title} title={title}>
          {rows((name) => names.includes(name))}
        </Section>
      ))}
      <Section title="Space and time">
        <div class="switches">
          <FlagSwitch name="tiling" label="Tile" help="Repeats the pattern" />
          <FlagSwitch name="slice" label="Slice of 3D" help="Shows a plane through solid noise" />
          <FlagSwitch
            name="animate"
            label="Animate"
            help="Moves the points in a loop"
            disabled={!applies(now, "phase")}
          />
        </div>
        <Slider
          label="Period"
          help="Cells across the tile"
          min={1}
          max={MAX_PERIOD}
          track={[1, 16]}
          whole
          value={now.period}
          disabled={!now.tiling}
          onChange={(period) => attempt({ period }, "period")}
        />
        <Slider
          label="Depth"
          help="The slice's z, in cells"
          min={-MAX_Z}
          max={MAX_Z}
          track={[0, 4]}
          value={now.z}
          disabled={!now.slice}
          onChange={(z) => update({ z }, "z")}
        />
        <Phase />
      </Section>
    </Panel>
  );
}
