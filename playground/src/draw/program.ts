// A scene as a fragment shader and its uniforms: the exported GLSL, and a `main` that calls it.

import { type Output, type Recipe, type Shader, Worley } from "worley";
import { textParams } from "../state/inputs.js";
import { paramText, shownMap } from "../state/look.js";
import { dimensionsOf, patternOptions } from "../state/pattern.js";
import { hasLamp, INITIAL, NORMAL_MAP } from "../state/state.js";
import type { Texels } from "../worker/images.js";
import accumulate from "./glsl/accumulate.glsl";
import solid from "./glsl/solid.frag.glsl";
import surface from "./glsl/surface.glsl";
import tile from "./glsl/tile.frag.glsl";
import type { Scene } from "./scene.js";

export const PRECISION = "precision highp float;\nprecision highp int;\n";
export const EMPTY = `${PRECISION}${accumulate}\nvoid main() { stage_add(vec4(0.0)); }`;

export interface Program {
  shader: Shader;
  /** Writing this takes a millisecond, so it is asked for only when the shader changes. */
  fragment(): string;
  isSolid: boolean;
  /** The depth that a height of 1 spans, in tiles. */
  relief: number;
  uniforms: Record<string, unknown>;
  /** The picture for each of the shader's samplers. */
  samplers: Map<string, Texels>;
}

const exported = (shader: Shader): string => shader.source("glsl", { uniforms: true });

function noiseProgram({ state, phase, range }: Scene): Program {
  const { value, field } = state;
  const dimensions = dimensionsOf(state);
  const pattern = new Worley(patternOptions(state, phase));
  const shader = pattern.shader([value === "id" ? "random" : value], dimensions);
  const axes = "xyz".slice(0, dimensions);
  const fragment = (): string => {
    // Ids take the colours that the baker gives them.
    const random = [0, 1, 2].map((n) => `worley_random(cells.id, ${n})`).join(", ");
    const color =
      value === "id"
        ? `floor(40.0 + 216.0 * vec3(${random})) / 255.0`
        : `vec3((cells.${shader.member(value)} - stage_range.x) / (stage_range.y - stage_range.x))`;
    return `${exported(shader)}${accumulate}
      uniform ivec3 stage_cell;
      uniform vec3 stage_within;
      uniform vec2 stage_range;
      void main() {
          vec3 p = stage_within + vec3(stage_offset(), 0.0);
          WorleyCells cells = worley_cells_at(stage_cell.${axes}, p.${axes}, worley_defaults());
          stage_add(vec4(${color}, 0.0));
      }`;
  };
  // Whole cells go as integers, so that the picture is as sharp far out as near the origin.
  const centre = [field[0], field[1], state.z];
  const uniforms = {
    worley_uniforms: shader.uniforms(),
    stage_cell: centre.map(Math.floor),
    stage_within: centre.map((x) => x - Math.floor(x)),
    stage_range: state.invert ? range.toReversed() : range,
    stage_light: 0,
    stage_glows: false,
    stage_lamp: [0, 0, 1],
    stage_is_color: false,
    stage_shows_normal: false,
  };
  return { shader, fragment, isSolid: false, relief: 0, uniforms, samplers: new Map() };
}

/** `stage_surface(p)`, in which `stage_output` picks what stands for the colour. */
function surfaceFunction({ about }: Recipe, shader: Shader, dimensions: number): string {
  const read = (name: string): string => `look.${shader.member(name)}`;
  const readOr = (name: string | null, otherwise: string): string =>
    name !== null && about.outputs.some((output) => output.name === name) ? read(name) : otherwise;
  const choice = ({ name, channels }: Output, index: number): string =>
    `if (stage_output == ${index}) color = vec3(${read(name)}${channels === 2 ? ", 0.0" : ""});`;
  return `
    uniform int stage_output;
    uniform bool stage_has_alpha;
    Surface stage_surface(vec${dimensions} p) {
        WorleyLook look = worley_look(p, stage_phase, worley_defaults());
        vec3 color = vec3(0.5);
        ${about.outputs.map(choice).join("\n")}
        return Surface(color, ${readOr("emission", "vec3(0.0)")}, ${readOr("height", "0.5")},
            ${readOr("roughness", "0.7")}, ${readOr("metal", "0.0")}, ${readOr("ao", "1.0")},
            stage_has_alpha ? ${readOr(about.alphaOutput, "1.0")} : 1.0);
    }`;
}

function lookProgram({ state, phase, recipe, images }: Scene): Program {
  const { outputs, mainOutput, alphaOutput } = recipe.about;
  for (const param of textParams(recipe)) recipe.set(param.name, paramText(state, param));
  recipe.setSeed(state.seed).setPhase(phase);

  const isSolid = state.preview === "solid";
  const isLit = hasLamp(state);
  const map = shownMap(state);
  // Under the lamp, a recipe with a height and no colour is plain clay.
  const isClay = isLit && mainOutput !== "color" && outputs.some(({ name }) => name === "height");
  const output = isClay ? -1 : outputs.findIndex(({ name }) => name === (map || mainOutput));
  const isColor = isClay || (outputs[output]?.isColor ?? false);
  const isPicture = map === "" && mainOutput === "color";
  const ownLight = isPicture ? recipe.light : 0;
  const [x, y] = isLit ? state.lamp : INITIAL.lamp;

  const dimensions = isSolid ? 3 : 2;
  const shader = recipe.shader(dimensions);
  const fragment = (): string =>
    [
      exported(shader),
      surface,
      accumulate,
      surfaceFunction(recipe, shader, dimensions),
      isSolid ? solid : tile,
    ].join("\n");
  const uniforms = {
    worley_uniforms: shader.uniforms(),
    stage_centre: state.tile.slice(0, 2),
    stage_phase: phase,
    stage_output: output,
    stage_relief: recipe.relief,
    stage_lamp: [x, y, Math.sqrt(1 - x * x - y * y)],
    stage_light: isLit ? 1 : ownLight,
    stage_glows: (isPicture || isClay) && outputs.some(({ name }) => name === "emission"),
    stage_is_color: isColor,
    // As in a baked file, only colours have alpha.
    stage_has_alpha: alphaOutput !== null && isColor && map !== NORMAL_MAP,
    stage_shows_normal: map === NORMAL_MAP,
  };
  const samplers = new Map<string, Texels>();
  for (const { param, name } of shader.textures()) {
    const image = images.get(param);
    if (typeof image !== "object") throw new Error(`Its image “${param}” is unreadable: ${image}`);
    samplers.set(name, image.texels);
  }
  return { shader, fragment, isSolid, relief: recipe.relief, uniforms, samplers };
}

export const programOf = (scene: Scene): Program =>
  scene.state.view === "noise" ? noiseProgram(scene) : lookProgram(scene);
