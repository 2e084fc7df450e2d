// A scene as a fragment shader and its uniforms: the exported GLSL, and a `main` that calls it.

import { type Output, Recipe, type Shader, Worley } from "worley";
import { fract } from "../maths.js";
import { textParams } from "../state/inputs.js";
import { paramText, shownMap } from "../state/look.js";
import { dimensionsOf, isIdentity, patternOptions, shownSlope } from "../state/pattern.js";
import { hasLamp, INITIAL, NORMAL_MAP, type State } from "../state/state.js";
import type { Texels } from "../worker/images.js";
import accumulate from "./glsl/accumulate.glsl";
import flat from "./glsl/flat.frag.glsl";
import lit from "./glsl/lit.frag.glsl";
import show from "./glsl/show.frag.glsl";
import solid from "./glsl/solid.frag.glsl";
import surface from "./glsl/surface.glsl";
import type { Scene } from "./scene.js";

export const PRECISION = "precision highp float;\nprecision highp int;\n";
export const EMPTY = `${PRECISION}${accumulate}\nvoid main() { stage_add(vec4(0.0)); }`;

/** Any look's export has the lighting, so this takes it from the least of looks. */
const lighting = new Recipe("out color = #000")
  .shader(2, ["color"], { short: true, lighting: true })
  .source();
export const SHOW = [PRECISION, lighting, surface, show].join("\n");

export interface Program {
  shader: Shader;
  /** With the shader's source, this decides the fragment's. */
  variant: string;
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
  const slope = shownSlope(state);
  const shader = pattern.shader([value], dimensions, { slopes: slope !== undefined });
  const axes = "xyz".slice(0, dimensions);
  const fragment = (): string => {
    const read = `cells.${slope ? `${shader.slopeMember(value)}.${slope}` : shader.member(value)}`;
    // Ids take the colours that the baker gives them.
    const random = [0, 1, 2].map((n) => `worley_random(${read}, ${n})`).join(", ");
    const color = isIdentity(value)
      ? `floor(40.0 + 216.0 * vec3(${random})) / 255.0`
      : `vec3((${read} - stage_range.x) / (stage_range.y - stage_range.x))`;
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
    stage_is_shaded: false,
    stage_shows_normal: false,
  };
  const variant = `${value} ${slope}`;
  return { shader, variant, fragment, isSolid: false, relief: 0, uniforms, samplers: new Map() };
}

/** `stage_surface`, in which `stage_output` picks which of `outputs` stands for the colour. */
function surfaceFunction(
  outputs: Output[],
  alphaOutput: string | null,
  shader: Shader,
  { preview }: State,
): string {
  const read = (name: string): string => `look.${shader.member(name)}`;
  const has = (name: string | null): name is string => outputs.some((it) => it.name === name);
  const readOr = (name: string | null, otherwise: string): string =>
    has(name) ? read(name) : otherwise;
  const choice = ({ name, channels }: Output, index: number): string =>
    `if (stage_output == ${index}) color = vec3(${read(name)}${channels === 2 ? ", 0.0" : ""});`;
  const [vector, call, isBumped] =
    preview === "solid"
      ? ["vec3", "worley_surface(p, normal, dx, dy", has("height")]
      : preview === "lit"
        ? ["vec2", "worley_surface(p, dx, dy", has("height")]
        : ["vec2", "worley_look(p", false];
  return `
    uniform int stage_output;
    uniform bool stage_has_alpha;
    Surface stage_surface(${vector} p, vec3 normal, ${vector} dx, ${vector} dy) {
        WorleyLook look = ${call}, stage_phase, worley_defaults());
        vec3 color = vec3(0.5);
        ${outputs.map(choice).join("\n")}
        return Surface(color, ${readOr("emission", "vec3(0.0)")}, ${readOr("height", "0.5")},
            ${readOr("roughness", "0.7")}, ${readOr("metal", "0.0")}, ${readOr("ao", "1.0")},
            stage_has_alpha ? ${readOr(alphaOutput, "1.0")} : 1.0, ${isBumped ? "look.normal" : "normal"});
    }`;
}

function lookProgram({ state, phase, recipe, images }: Scene): Program {
  const { mainOutput, alphaOutput } = recipe.about;
  for (const param of textParams(recipe)) recipe.set(param.name, paramText(state, param));
  recipe.setSeed(state.seed).setPhase(phase).setEndless(state.endless);

  const isSolid = state.preview === "solid";
  const isLit = hasLamp(state);
  const map = shownMap(state);
  const isBumped = isLit && recipe.about.outputs.some(({ name }) => name === "height");
  // An output of that name would take the place of the shader's own normal.
  const outputs = recipe.about.outputs.filter(({ name }) => !isBumped || name !== "normal");
  // Under the lamp, a recipe with a height and no colour is plain clay.
  const isClay = isBumped && mainOutput !== "color";
  const output = isClay ? -1 : outputs.findIndex(({ name }) => name === (map || mainOutput));
  const isColor = isClay || (outputs[output]?.isColor ?? false);
  const isPicture = map === "" && mainOutput === "color";
  const ownLight = isPicture ? recipe.light : 0;
  const [x, y] = isLit ? state.lamp : INITIAL.lamp;

  const names = outputs.map(({ name }) => name);
  const shader = recipe.shader(isSolid ? 3 : 2, names, { short: !isLit, lighting: true });
  const fragment = (): string =>
    [
      exported(shader),
      surface,
      accumulate,
      surfaceFunction(outputs, alphaOutput, shader, state),
      isSolid ? solid : isLit ? lit : flat,
    ].join("\n");
  const uniforms = {
    worley_uniforms: shader.uniforms(),
    stage_centre: state.tile.slice(0, 2).map((at) => (state.endless ? at : fract(at))),
    stage_is_endless: state.endless,
    stage_phase: phase,
    stage_output: output,
    stage_lamp: [x, y, Math.sqrt(1 - x * x - y * y)],
    stage_light: isLit ? 1 : ownLight,
    stage_glows: (isPicture || isClay) && outputs.some(({ name }) => name === "emission"),
    stage_is_color: isColor,
    stage_is_shaded: isLit,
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
  return { shader, variant: "", fragment, isSolid, relief: recipe.relief, uniforms, samplers };
}

export const programOf = (scene: Scene): Program =>
  scene.state.view === "noise" ? noiseProgram(scene) : lookProgram(scene);
