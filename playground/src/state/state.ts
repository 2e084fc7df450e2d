// Everything that undo restores. A link holds all of it but `own`.

import { catalog, type Identity, type Look, type Value } from "worley";
import { clamp, fract, rounded } from "../maths.js";

export const VIEWS = ["looks", "noise"] as const;
export const PREVIEWS = ["flat", "tiled", "lit", "solid"] as const;
export const SLOPES = ["", "x", "y"] as const;
/** `file` is the mesh that was last dropped on the page. */
export const MESHES = ["sphere", "knot", "cube", "file"] as const;

/** What is at the middle of the stage, and how much the stage's shorter side spans. */
export type Camera = readonly [x: number, y: number, span: number];
export type CameraName = "tile" | "orbit" | "field";

/** A picture that the user gave an image parameter. */
export interface ChosenImage {
  param: string;
  /** Where the browser keeps the file. */
  key: string;
  fileName: string;
}

/** What this browser knows of one of the user's recipes, beside its text. */
export interface Own {
  id: string;
  /** Fit for a file's name. */
  name: string;
  /** While the text has a mistake, the last version that had none. */
  lastGood: string | null;
  /** Whether it came in a link, and so may be a stranger's. */
  isFromLink: boolean;
  images: readonly ChosenImage[];
}

export interface State {
  view: (typeof VIEWS)[number];
  playing: boolean;
  /** Where the animation is paused. */
  phase: number;

  look: string;
  /** The recipe, once it differs from the look's. It may have mistakes. */
  recipe: string | null;
  /** Which recipe of the gallery that is. */
  own?: Own | undefined;
  /** The parameters that have been changed. */
  params: ReadonlyMap<string, string>;
  seed: number;
  /** Whether the look goes on past its tile without repeating. */
  endless: boolean;
  preview: (typeof PREVIEWS)[number];
  /** An output, `NORMAL_MAP`, or "" for the picture that `worley render` makes. */
  map: string;
  mesh: (typeof MESHES)[number];
  /** Towards the lamp: right and up. */
  lamp: readonly [x: number, y: number];
  /** In tiles. */
  tile: Camera;
  /** The mesh's yaw and pitch, in turns. */
  orbit: Camera;

  value: Value | Identity;
  /** The axis along which to show the value's slope, or "" for the value itself. */
  slope: (typeof SLOPES)[number];
  /** The pattern's options that have been changed, by their command-line names. */
  options: ReadonlyMap<string, string>;
  /** Points to a cell in the middle of a spot. At 1 there is no spot. */
  density: number;
  animate: boolean;
  tiling: boolean;
  period: number;
  slice: boolean;
  z: number;
  invert: boolean;
  lattice: boolean;
  points: boolean;
  probe: boolean;
  /** In cells. */
  field: Camera;
}

/** No output can have this name. */
export const NORMAL_MAP = "normal-map";
export const MAX_SEED = 2 ** 32 - 1;
export const MAX_DENSITY = 1024;
export const MAX_PERIOD = 64;
/** An endless look is precise to 1/16,000 of a tile this far out. */
const MAX_TILES = 1000;
export const MAX_Z = 1000;
/** How long an animation takes to go round, on the stage and in a GIF. */
export const LOOP_SECONDS = 12;

export const lookNamed = (name: string): Look | undefined =>
  catalog.looks.find((look) => look.name === name);

export const sourceOf = ({ recipe, look }: State): string =>
  recipe ?? lookNamed(look)?.source ?? "";

/** What the recipe that is open, and the files made from it, are called. */
export const nameOf = ({ recipe, look, own }: State): string =>
  recipe === null ? look : (own?.name ?? "recipe");

/** Links leave out what has these values, so changing one needs a new link version. */
export const INITIAL: State = {
  view: "looks",
  playing: true,
  phase: 0,
  look: "caustics",
  recipe: null,
  params: new Map(),
  seed: 0,
  endless: false,
  preview: "flat",
  map: "",
  mesh: "sphere",
  lamp: [-0.48, 0.6],
  tile: [0.5, 0.5, 1],
  orbit: [0.08, 0.06, 1],
  value: "f1",
  slope: "",
  options: new Map(),
  density: 1,
  animate: false,
  tiling: false,
  period: 4,
  slice: false,
  z: 0.5,
  invert: false,
  lattice: false,
  points: true,
  probe: true,
  field: [4, 4, 8],
};

export const hasLamp = ({ view, preview }: State): boolean =>
  view === "looks" && (preview === "lit" || preview === "solid");

export const cameraName = ({ view, preview }: State): CameraName =>
  view === "noise" ? "field" : preview === "solid" ? "orbit" : "tile";

/** The camera, kept to where it can go. */
export function confined(name: CameraName, [x, y, span]: Camera): Camera {
  // The margin is for the rest of the stage.
  const reach = catalog.maxCoordinate - 1e5;
  const [left, top, width]: Camera =
    name === "field"
      ? [clamp(x, -reach, reach), clamp(y, -reach, reach), clamp(span, 0.25, 256)]
      : name === "tile"
        ? [clamp(x, -MAX_TILES, MAX_TILES), clamp(y, -MAX_TILES, MAX_TILES), clamp(span, 0.02, 8)]
        : [fract(rounded(x, 6)), clamp(y, -0.25, 0.25), clamp(span, 0.2, 3)];
  return [rounded(left, 6), rounded(top, 6), rounded(width, 5)];
}

/** The lamp, kept above the horizon. */
export function aboveHorizon([x, y]: State["lamp"]): State["lamp"] {
  const length = Math.hypot(x, y);
  const scale = length > 0.96 ? 0.95 / length : 1;
  return [rounded(x * scale, 3), rounded(y * scale, 3)];
}

/** A copy of `map` with `name` set, or without it if that is its default. */
export function changed(
  map: ReadonlyMap<string, string>,
  name: string,
  text: string,
  usual: string | null,
): ReadonlyMap<string, string> {
  const copy = new Map(map).set(name, text);
  if (text === usual) copy.delete(name);
  return copy;
}
