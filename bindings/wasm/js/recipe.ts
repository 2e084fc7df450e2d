import type { Word } from "./catalog.js";
import * as engine from "./engine.js";
import { bake, type Format, type Listeners } from "./files.js";
import type { ImageSettings, MaterialSettings } from "./generated/options.js";
import { Image, type ImageSource, withImage } from "./image.js";
import { countPoints, doubles, type Points } from "./samples.js";
import { Shader } from "./shader.js";
import { Reader, type Sources } from "./sources.js";

/** A value that a recipe leaves adjustable. A `whole` one suits a slider with steps of 1. */
export type Param = { name: string; help: string } & (
  | { kind: "whole" | "number"; default: number; min: number; max: number }
  | { kind: "color"; default: string }
  | { kind: "image"; isData: boolean }
);

export interface Output {
  name: string;
  help: string;
  channels: 1 | 2 | 3 | 4;
  /** Whether it is linear RGB, and not data. */
  isColor: boolean;
}

/** What a recipe's text says of it. */
export interface About {
  /** The opening comment. */
  description: string;
  params: Param[];
  outputs: Output[];
  /** `color`, or else the first output. */
  mainOutput: string;
  /** The output that `set alpha` makes the opacity. Without one, the picture is opaque. */
  alphaOutput: string | null;
  /** The functions that it defines, or brings in with `use`. */
  functions: Word[];
  isAnimated: boolean;
  /** The side of the cube that it is meant to fill, if it is meant as a volume. */
  volume: number | null;
  /** The work for each sample, where one octave of plain cells is 1. */
  cost: number;
  /** Its calls to `cells` and `scatter`, with functions and looks expanded. */
  searches: number;
}

export interface RecipeOptions {
  /** The files that `use` and `look` may name. Without this, a recipe can read none. */
  files?: Sources | undefined;
}

export interface LookShaderOptions {
  /** Leaves out `worley_surface` and the normal, which are most of the text. */
  short?: boolean;
  /** Adds `worley_shade`, the lighting of `worley render`. */
  lighting?: boolean;
}

/** The options of `worley render`. */
export interface ImageOptions extends ImageSettings, Listeners {
  format?: Format;
}

/** The options of `worley material`. */
export interface MaterialOptions extends MaterialSettings, Listeners {
  /** What the files' names start with. */
  name?: string;
}

/** A mistake in a recipe's text, or in a file that it uses. */
export class RecipeError extends Error {
  override readonly name = "RecipeError";
  /** The message, without its place and help. */
  declare readonly problem: string;
  declare readonly help: string | null;
  /** The other file, or built-in look, that `line` and `column` are in. */
  declare readonly file: string | null;
  declare readonly line: number;
  declare readonly column: number;
  /** `source.slice(from, to)` is the text at fault, or what led to the mistake in `file`. */
  declare readonly from: number;
  declare readonly to: number;
}

/** A file's bytes as text would be megabytes of digits, or else one number. */
const textOf = (value: unknown): string => (ArrayBuffer.isView(value) ? "bytes" : String(value));

/**
 * A recipe, with its parameters, seed and phase.
 *
 * ```js
 * const height = Recipe.look("mud").set("plates", 8).render("height", [256, 256]);
 * ```
 */
export class Recipe {
  readonly source: string;
  /** The texts of the files that it uses, by path: all that is needed to make it again. */
  readonly files: Readonly<Record<string, string>>;
  readonly about: About;
  readonly #program: engine.Program;

  /** Throws a `RecipeError` at the first mistake. */
  constructor(source: string, options: RecipeOptions = {}) {
    if (typeof source !== "string") throw new TypeError("give the recipe's text");
    const reader = new Reader(options.files);
    try {
      this.#program = new engine.Program(source, reader);
    } catch (error) {
      throw typeof error === "string" ? Object.assign(new RecipeError(), JSON.parse(error)) : error;
    }
    this.source = source;
    this.files = reader.texts;
    this.about = JSON.parse(this.#program.describe());
  }

  /** One of `catalog.looks`. */
  static look(name: string): Recipe {
    return new Recipe(engine.look_source(String(name)));
  }

  /** Sets a parameter to a number in its range, to a colour such as `"#86603c"`, or to an image. */
  set(name: string, value: number | string | ImageSource): this {
    const param = this.#imageParam(name);
    if (param === undefined) this.#program.set(String(name), textOf(value));
    else withImage(param, value, (image) => this.#program.set_image(param.name, image));
    return this;
  }

  /** The picture of an image parameter. Other recipes can `set` it, with no decoding or copying. */
  getImage(name: string): Image {
    const image = this.#program.get_image(String(name));
    return new Image(image, this.#imageParam(name)?.isData ?? false);
  }

  #imageParam(name: string): (Param & { kind: "image" }) | undefined {
    const param = this.about.params.find((param) => param.name === name);
    return param?.kind === "image" ? param : undefined;
  }

  setSeed(seed: number): this {
    this.#program.set_seed(seed);
    return this;
  }

  /** Sets the moment of the animation, which loops from 0 to 1. */
  setPhase(phase: number): this {
    this.#program.set_phase(phase);
    return this;
  }

  /** Takes the period away, so that the look goes on without repeating. Pictures then don't tile. */
  setEndless(isEndless = true): this {
    if (typeof isEndless !== "boolean") throw new TypeError("endless: must be true or false");
    this.#program.set_endless(isEndless);
    return this;
  }

  /** How strongly a picture should be lit by `height`, from 0 to 1. */
  get light(): number {
    return this.#program.light();
  }

  /** The depth that `height` spans, as a fraction of the tile's shorter side. */
  get relief(): number {
    return this.#program.relief();
  }

  /** An output over one tile of 2 or 3 axes, with x fastest and channels interleaved. */
  render(output: string, size: readonly number[]): Float32Array {
    return this.#program.render(String(output), doubles(size));
  }

  /** An output at 2D or 3D points, given in tiles. */
  sample(output: string, at: Points): Float32Array {
    countPoints(at);
    return this.#program.sample(String(output), at.points as Float32Array, at.dimensions);
  }

  /** These outputs as a shader function. The present parameters and seed are its defaults. */
  shader(
    dimensions: 2 | 3 = this.about.volume === null ? 2 : 3,
    outputs: readonly string[] = this.about.outputs.map(({ name }) => name),
    { short = false, lighting = false }: LookShaderOptions = {},
  ): Shader {
    return new Shader(this.#program.shader(JSON.stringify(outputs), dimensions, short, lighting));
  }

  /** Gives its memory back now. Otherwise that waits for the garbage collector and the event loop. */
  free(): void {
    this.#program.free();
  }

  /** The bytes of a picture, volume or animation, the same as `worley render` writes. */
  image(options: ImageOptions = {}): Uint8Array {
    const complete = { ...options, format: options.format ?? "png" };
    return bake(complete, (request, watcher) => this.#program.image(request, watcher));
  }

  /** The files that `worley material` writes, by name. */
  material(options: MaterialOptions = {}): Record<string, Uint8Array> {
    const complete = { ...options, name: options.name ?? "material" };
    const files = bake(complete, (request, watcher) => this.#program.material(request, watcher));
    const entries = files.map((file) => [file.name, file.bytes]);
    for (const file of files) file.free();
    return Object.fromEntries(entries);
  }
}
