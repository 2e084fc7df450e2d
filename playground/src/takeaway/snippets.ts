// The state as code to paste.

import { type Language, Worley } from "worley";
import { openRecipe } from "../state/inputs.js";
import { OPTIONS, patternOptions } from "../state/pattern.js";
import { NORMAL_MAP } from "../state/state.js";
import type { LookPlan, NoisePlan, Plan } from "./plan.js";
import { pythonString, rustString, shellWord } from "./quote.js";

export const SNIPPETS = ["command", "rust", "python", "shader"] as const;
export type Snippet = (typeof SNIPPETS)[number];

type Setting = [name: string, text: string];

function settingsOf({ state, phase }: NoisePlan): Setting[] {
  const settings = [...state.options].map(
    ([name, text]): Setting => [name, kindOf(name) === "choice" ? text : String(Number(text))],
  );
  return state.animate ? [...settings, ["phase", String(phase)]] : settings;
}

const kindOf = (name: string): string =>
  OPTIONS.find((option) => option.name === name)?.kind ?? "number";
const snakeCase = (name: string): string => name.replace("-", "_");
const float = (number: number | string): string =>
  /[.e]/.test(`${number}`) ? `${number}` : `${number}.0`;
const isInverted = ({ state }: NoisePlan): boolean => state.invert && state.value !== "id";
const lines = (...parts: (string | false)[]): string =>
  parts.filter((part) => part !== false).join("\n");

/** `--name=text` is safe where the text starts with a minus. */
const flag = (name: string, text: string | number): string =>
  `--${name}${`${text}`.startsWith("-") ? "=" : " "}${shellWord(`${text}`)}`;

function command(plan: Plan): string {
  const { order } = plan;
  if ("noise" in plan) {
    const { state, size, cells, origin } = plan.noise;
    const words = [
      flag("value", state.value),
      flag("size", size.join("x")),
      flag("cells", cells.join("x")),
      origin.some((at, axis) => at !== 0 || axis > 1) && flag("origin", origin.join(",")),
      state.tiling && "--tile",
      isInverted(plan.noise) && "--invert",
      ...settingsOf(plan.noise).map((setting) => flag(...setting)),
    ];
    return `worley noise ${words.filter(Boolean).join(" ")} -o ${plan.file}`;
  }
  const { look, recipe, size } = plan.recipe;
  const output = order.kind === "image" ? order.options.output : undefined;
  const isMaterial = order.kind === "material" || output === NORMAL_MAP;
  const words = [
    isMaterial ? "material" : "render",
    look ?? `${plan.name}.worley`,
    flag("size", size.join("x")),
    ...recipe.params.map(([name, text]) => flag("set", `${name}=${text}`)),
    recipe.seed !== 0 && flag("seed", recipe.seed),
    recipe.phase !== 0 && flag("phase", recipe.phase),
    !isMaterial && output !== undefined && flag("output", output),
    order.kind === "material" && flag("for", order.options.target ?? ""),
    `-o ${isMaterial ? plan.name : plan.file}`,
  ];
  // With `set -C`, a recipe that is there already is not overwritten.
  const save = `(set -C; printf %s ${shellWord(recipe.source)} > ${plan.name}.worley) &&`;
  return lines(look === null && save, `worley ${words.filter(Boolean).join(" ")}`);
}

const rustMain = (imports: string, body: string[]): string =>
  lines(
    `use ${imports};\n`,
    "fn main() -> Result<(), Box<dyn std::error::Error>> {",
    ...[...body, "Ok(())"].map((line) => `    ${line}`),
    "}",
  );

function rustNoise(plan: NoisePlan): string {
  const { state, size, cells, origin } = plan;
  const field = ([name, text]: Setting): string => {
    const value = { choice: `"${text}".parse()?`, whole: text }[kindOf(name)] ?? float(text);
    return `    ${snakeCase(name)}: ${name === "phase" ? `Some(${value})` : value},`;
  };
  const period = [0, 1, 2, 3].map((axis) => cells[axis] ?? 0);
  const steps = size.map(
    (_, axis) =>
      `${float(cells[axis] ?? cells[0] ?? 0)} / ${float(size[state.tiling ? axis : 0] ?? 1)}`,
  );
  const isId = state.value === "id";
  return rustMain(`worley::{Grid, ${isId ? "Output, " : ""}Settings}`, [
    "let settings = Settings {",
    ...settingsOf(plan).map(field),
    ...(state.tiling ? [`    period: [${period.join(", ")}],`] : []),
    "    ..Settings::default()",
    "};",
    `let grid = Grid::new([${size.join(", ")}], ${steps[0]})`,
    ...(new Set(steps).size > 1 ? [`    .with_step([${steps.join(", ")}])`] : []),
    `    .with_origin([${origin.map(float).join(", ")}]);`,
    `let mut values = vec![${isId ? "0" : "0.0"}; grid.len()];`,
    isId
      ? "settings.build()?.fill_many(&grid, &mut [Output::Id(&mut values)])?;"
      : `settings.build()?.fill(&grid, "${state.value}".parse()?, &mut values)?;`,
    ...(isInverted(plan) ? ["values.iter_mut().for_each(|value| *value = 1.0 - *value);"] : []),
  ]);
}

function rustLook({ look, recipe, size, output }: LookPlan): string {
  const opened = look === null ? `parse(${rustString(recipe.source)})` : `look("${look}")`;
  const inputs = `.with_seed(${recipe.seed}).with_phase(${float(recipe.phase)})`;
  return rustMain("worley_recipe::Recipe", [
    `let ${recipe.params.length > 0 ? "mut " : ""}recipe = Recipe::${opened}?${inputs};`,
    ...recipe.params.map(([name, text]) => `recipe.set("${name}", "${text}")?;`),
    `let values = recipe.render("${output}", &[${size.join(", ")}])?;`,
  ]);
}

const pythonCall = (call: string, parts: (string | false)[]): string =>
  lines("import worley\n", `${call}(`, ...parts.map((part) => part && `    ${part},`), ")");

/** NumPy's axes run the other way. */
const tuple = (numbers: number[]): string =>
  numbers.length === 1 ? `${numbers[0]}` : `(${numbers.toReversed().join(", ")})`;

function pythonNoise(plan: NoisePlan): string {
  const { state, size, cells, origin } = plan;
  const argument = ([name, text]: Setting): string =>
    `${snakeCase(name)}=${kindOf(name) === "choice" ? `"${text}"` : text}`;
  return pythonCall("values = worley.noise", [
    tuple(size),
    `value="${state.value}"`,
    `cells=${tuple(cells)}`,
    `origin=${tuple(origin)}`,
    state.tiling && "tile=True",
    isInverted(plan) && "invert=True",
    ...settingsOf(plan).map(argument),
  ]);
}

function pythonLook({ look, recipe, size }: LookPlan): string {
  const param = ([name, text]: Setting): string =>
    `"${name}": ${text.startsWith("#") ? `"${text}"` : Number(text)}`;
  return pythonCall("maps = worley.render", [
    pythonString(look ?? `${recipe.source.trimEnd()}\n`),
    tuple(size),
    recipe.seed !== 0 && `seed=${recipe.seed}`,
    recipe.phase !== 0 && `phase=${recipe.phase}`,
    recipe.params.length > 0 && `params={${recipe.params.map(param).join(", ")}}`,
  ]);
}

function shader(plan: Plan, language: Language, dimensions: 2 | 3): string {
  if ("recipe" in plan) return openRecipe(plan.recipe.recipe).shader(dimensions).source(language);
  const { state, phase } = plan.noise;
  const pattern = new Worley(patternOptions(state, phase));
  return pattern
    .shader([state.value === "id" ? "random" : state.value], dimensions)
    .source(language);
}

export function snippetOf(
  plan: Plan,
  kind: Snippet,
  language: Language,
  dimensions: 2 | 3,
): string {
  switch (kind) {
    case "command":
      return command(plan);
    case "rust":
      return "noise" in plan ? rustNoise(plan.noise) : rustLook(plan.recipe);
    case "python":
      return "noise" in plan ? pythonNoise(plan.noise) : pythonLook(plan.recipe);
    case "shader":
      return shader(plan, language, dimensions);
  }
}
