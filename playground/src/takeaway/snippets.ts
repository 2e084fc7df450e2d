// The state as code to paste.

import { type ImageOptions, type Language, Worley } from "worley";
import { SPOT, SPOT_SIDE, spotCells } from "../state/density.js";
import { openRecipe, type RecipeData } from "../state/inputs.js";
import { isIdentity, OPTIONS, patternOptions, shownSlope } from "../state/pattern.js";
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
const isInverted = ({ state }: NoisePlan): boolean => state.invert && !isIdentity(state.value);
/** The output that a map is made from. */
const outputOf = (map: string): string => (map === NORMAL_MAP ? "height" : map);
const lines = (...parts: (string | false)[]): string =>
  parts.filter((part) => part !== false).join("\n");

/** `--name=text` is safe where the text starts with a minus. */
const flag = (name: string, text: string | number): string =>
  `--${name}${`${text}`.startsWith("-") ? "=" : " "}${shellWord(`${text}`)}`;

const worley = (words: (string | false)[]): string => `worley ${words.filter(Boolean).join(" ")}`;

const temporary = (path: string): string => `"$tmp"/${shellWord(path)}`;

/** What is needed only on the way goes in a folder of its own, so it replaces no file of the user's. */
function script(steps: string[]): string {
  const folder = `tmp=$(mktemp -d) && trap 'rm -r "$tmp"' EXIT`;
  return steps.length > 1 ? `(${[folder, ...steps].join(" &&\n")})` : lines(...steps);
}

function noiseCommand(plan: NoisePlan, file: string): string {
  const { state, size, cells, origin } = plan;
  const [slope, isGraded, side] = [shownSlope(state), state.density > 1, spotCells(state)];
  const [recipe, map] = [temporary("spot.worley"), temporary("spot.exr")];
  const drawSpot = [
    `printf %s ${shellWord(SPOT)} > ${recipe}`,
    `worley render ${recipe} --size ${SPOT_SIDE} --antialias 1 --bits 32 -o ${map} > /dev/null`,
  ];
  const noise = worley([
    "noise",
    flag("value", state.value),
    slope !== undefined && flag("slope", slope),
    flag("size", size.join("x")),
    flag("cells", cells.join("x")),
    origin.some((at, axis) => at !== 0 || axis > 1) && flag("origin", origin.join(",")),
    state.tiling && "--tile",
    isInverted(plan) && "--invert",
    ...settingsOf(plan).map((setting) => flag(...setting)),
    isGraded && `--density ${map} --density-range 1,${state.density}`,
    isGraded && `--density-box 0,0,${side},${side}`,
    `-o ${file}`,
  ]);
  return script(isGraded ? [...drawSpot, noise] : [noise]);
}

/** Where the recipe goes in the temporary folder, and the steps that write it and what it uses. */
function writeRecipe({ source, files }: RecipeData, name: string): [string, string[]] {
  // It lies deep enough that no `..` leads out of that folder.
  const climbs = Object.keys(files).map((path) => path.match(/^(\.\.\/)*/)?.[0].length ?? 0);
  const home = "in/".repeat(Math.max(0, ...climbs) / "../".length);
  const texts = Object.entries({ ...files, [`${name}.worley`]: source });
  const folders = new Set(texts.map(([path]) => (home + path).replace(/[^/]*$/, "")));
  folders.delete("");
  const steps = [
    ...[...folders].map((folder) => `mkdir -p ${temporary(folder)}`),
    ...texts.map(([path, text]) => `printf %s ${shellWord(text)} > ${temporary(home + path)}`),
  ];
  return [temporary(`${home}${name}.worley`), steps];
}

function lookCommand({ look, recipe, size, map }: LookPlan, { order, name, file }: Plan): string {
  const [subject, steps] = look === null ? writeRecipe(recipe, name) : [look, []];
  const inputs = [
    subject,
    flag("size", size.join("x")),
    ...recipe.params.map(([name, text]) => flag("set", `${name}=${text}`)),
    ...recipe.images.map(({ param, fileName }) => flag("set", `${param}=${fileName}`)),
    recipe.seed !== 0 && flag("seed", recipe.seed),
    recipe.phase !== 0 && flag("phase", recipe.phase),
    recipe.endless && "--endless",
  ];
  if (order.kind === "material") {
    const target = flag("for", order.options.target ?? "");
    steps.push(worley(["material", ...inputs, target, `-o ${shellWord(name)}`]));
  } else if (map === NORMAL_MAP) {
    steps.push(worley(["material", ...inputs, '-o "$tmp" > /dev/null']));
    steps.push(`mv ${temporary(`${name}_normal.png`)} ${shellWord(file)}`);
  } else {
    const { output, frames, fps, antialias } = order.options as ImageOptions;
    const options = Object.entries({ output, frames, fps, antialias }).map(
      ([name, value]) => value !== undefined && flag(name, value),
    );
    steps.push(worley(["render", ...inputs, ...options, `-o ${shellWord(file)}`]));
  }
  return script(steps);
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
  const [isId, slope] = [isIdentity(state.value), shownSlope(state)];
  const value = `"${state.value}".parse${isId ? "::<Identity>" : ""}()?`;
  const fill = isId
    ? `fill_many(&grid, &mut [${value}.output(&mut values)])`
    : slope
      ? `fill_many(&grid, &mut [Output::Slope(${value}, ${"xy".indexOf(slope)}, &mut values)])`
      : `fill(&grid, ${value}, &mut values)`;
  const isGraded = state.density > 1;
  const density = [
    `let spot = worley_recipe::Recipe::parse(${rustString(SPOT)})?;`,
    `let spot = spot.render("spot", &[${SPOT_SIDE}; 2])?;`,
    `let counts = spot.iter().map(|share| 1.0 + (${float(state.density)} - 1.0) * share).collect();`,
    `let density = Density::from_array(counts, &[${SPOT_SIDE}; 2], &[0.0; 2], &[${float(spotCells(state))}; 2])?;`,
  ];
  const names = [isGraded && "Density", "Grid", isId && "Identity", slope && "Output", "Settings"];
  return rustMain(`worley::{${names.filter(Boolean).join(", ")}}`, [
    ...(isGraded ? density : []),
    "let settings = Settings {",
    ...settingsOf(plan).map(field),
    ...(state.tiling ? [`    period: [${period.join(", ")}],`] : []),
    "    ..Settings::default()",
    "};",
    `let grid = Grid::new([${size.join(", ")}], ${steps[0]})`,
    ...(new Set(steps).size > 1 ? [`    .with_step([${steps.join(", ")}])`] : []),
    `    .with_origin([${origin.map(float).join(", ")}]);`,
    `let mut values = vec![${isId ? "0" : "0.0"}; grid.len()];`,
    `settings.build()?${isGraded ? ".with_density(density)?" : ""}.${fill}?;`,
    ...(isInverted(plan) ? ["values.iter_mut().for_each(|value| *value = 1.0 - *value);"] : []),
  ]);
}

function rustParse({ source, files }: RecipeData): string {
  const arms = Object.entries(files).map(
    ([path, text]) => `        ${rustString(path)} => Ok(${rustString(text)}.into()),`,
  );
  if (arms.length === 0) return `parse(${rustString(source)})`;
  return lines(
    `parse_with(${rustString(source)}, |path| match path {`,
    ...arms,
    "        _ => Err(std::io::ErrorKind::NotFound.into()),",
    "    })",
  );
}

function rustLook({ look, recipe, size, map }: LookPlan): string {
  const opened = look === null ? rustParse(recipe) : `look("${look}")`;
  const endless = recipe.endless ? ".with_endless(true)" : "";
  const inputs = `.with_seed(${recipe.seed}).with_phase(${float(recipe.phase)})${endless}`;
  const settings = [
    ...recipe.params.map(([name, text]) => `recipe.set("${name}", "${text}")?;`),
    ...recipe.images.map(
      ({ param, fileName }) =>
        `worley_bake::set_image_file(&mut recipe, "${param}", &std::fs::read(${rustString(fileName)})?)?;`,
    ),
  ];
  const setUp = [
    `let ${settings.length > 0 ? "mut " : ""}recipe = Recipe::${opened}?${inputs};`,
    ...settings,
  ];
  if (map !== NORMAL_MAP) {
    const { mainOutput, alphaOutput } = openRecipe(recipe).about;
    const render = (variable: string, output: string): string =>
      `let ${variable} = recipe.render("${output}", &[${size.join(", ")}])?;`;
    const alpha = map === "" && alphaOutput !== null ? [render("alpha", alphaOutput)] : [];
    return rustMain("worley_recipe::Recipe", [
      ...setUp,
      render("values", map || mainOutput),
      ...alpha,
    ]);
  }
  return rustMain("{std::io::Cursor, worley_bake::{Cpu, Material, Work}, worley_recipe::Recipe}", [
    ...setUp,
    `let material = Material { size: "${size.join("x")}".parse()?, ..Material::new("map", recipe) };`,
    "let files = material.write(&Cpu, Work::default(), |_| Ok(Cursor::new(Vec::new())))?.files;",
    'let (_, png) = files.iter().find(|(name, _)| name == "map_normal.png").ok_or("no normals")?;',
    'std::fs::write("normal.png", png.get_ref())?;',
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
  const [slope, side] = [shownSlope(state), spotCells(state)];
  const density = [
    `density=worley.render(${pythonString(SPOT)}, ${SPOT_SIDE}, antialias=1)["spot"]`,
    `density_range=(1, ${state.density})`,
    `density_box=((0, 0), (${side}, ${side}))`,
  ];
  return pythonCall("values = worley.noise", [
    tuple(size),
    `value="${state.value}"`,
    slope !== undefined && `slope="${slope}"`,
    `cells=${tuple(cells)}`,
    `origin=${tuple(origin)}`,
    state.tiling && "tile=True",
    isInverted(plan) && "invert=True",
    ...settingsOf(plan).map(argument),
    ...(state.density > 1 ? density : []),
  ]);
}

function pythonSource({ source, files }: RecipeData): string {
  const text = pythonString(`${source.trimEnd()}\n`);
  const used = Object.entries(files).map((entry) => entry.map(pythonString).join(": "));
  return used.length === 0 ? text : `worley.Source(${text}, {${used.join(", ")}})`;
}

function pythonLook({ look, recipe, size, map }: LookPlan): string {
  const param = ([name, text]: Setting): string =>
    `"${name}": ${text.startsWith("#") ? `"${text}"` : Number(text)}`;
  const params = [
    ...recipe.params.map(param),
    ...recipe.images.map(({ param, fileName }) => `"${param}": ${pythonString(fileName)}`),
  ];
  const output = outputOf(map);
  const call = pythonCall(`${map ? "values" : "maps"} = worley.render`, [
    look === null ? pythonSource(recipe) : pythonString(look),
    tuple(size),
    recipe.seed !== 0 && `seed=${recipe.seed}`,
    recipe.phase !== 0 && `phase=${recipe.phase}`,
    recipe.endless && "endless=True",
    params.length > 0 && `params={${params.join(", ")}}`,
    map !== "" && `output="${output}"`,
  ]);
  if (map === "") return call;
  if (map !== NORMAL_MAP) return `${call}["${output}"]`;
  const depth = Number((openRecipe(recipe).relief * Math.min(...size)).toPrecision(6));
  return lines(
    "import numpy as np",
    `${call}["height"]`,
    `height = values * ${depth}  # In pixels`,
    "right = (np.roll(height, 1, axis=1) - np.roll(height, -1, axis=1)) / 2",
    "up = (np.roll(height, -1, axis=0) - np.roll(height, 1, axis=0)) / 2",
    "normal = np.dstack([right, up, np.ones_like(height)])",
    "normal_map = 0.5 + 0.5 * normal / np.linalg.norm(normal, axis=2, keepdims=True)",
  );
}

function shader(plan: Plan, language: Language, dimensions: 2 | 3): string {
  if ("recipe" in plan) {
    const { recipe, map } = plan.recipe;
    return openRecipe(recipe)
      .shader(dimensions, map ? [outputOf(map)] : undefined)
      .source(language);
  }
  const { state, phase } = plan.noise;
  const pattern = new Worley(patternOptions(state, phase));
  return pattern
    .shader([state.value], dimensions, { slopes: shownSlope(state) !== undefined })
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
      return "noise" in plan ? noiseCommand(plan.noise, plan.file) : lookCommand(plan.recipe, plan);
    case "rust":
      return "noise" in plan ? rustNoise(plan.noise) : rustLook(plan.recipe);
    case "python":
      return "noise" in plan ? pythonNoise(plan.noise) : pythonLook(plan.recipe);
    case "shader":
      return shader(plan, language, dimensions);
  }
}
