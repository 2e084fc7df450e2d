import type * as engine from "./engine.js";

export type Language = "glsl" | "wgsl" | "hlsl" | "godot" | "shadertoy";

export interface SourceOptions {
  /** What every global name starts with. The default is `worley`. */
  prefix?: string;
  /** Has `worley_defaults()` read the array `worley_uniforms`, which you fill from `uniforms()`. */
  uniforms?: boolean;
}

/** A texture that a shader reads, and that you must bind. */
export interface ShaderTexture {
  /** The recipe's image parameter, or a pattern's `density`. */
  param: string;
  /** Its name in the shader's text. */
  name: string;
  /** Its binding in group 0, in WGSL. */
  binding: number;
}

/** A pattern or a recipe as it was when its `shader` method was called. */
export class Shader {
  readonly #export: engine.Export;

  /** @internal */
  constructor(made: engine.Export) {
    this.#export = made;
  }

  /** The text that `worley shader` prints. */
  source(language: Language = "glsl", options: SourceOptions = {}): string {
    const { prefix = "worley", uniforms = false } = options;
    return this.#export.source(String(language), String(prefix), uniforms);
  }

  /** The contents of `worley_uniforms`, for `gl.uniform4uiv` or a uniform buffer. */
  uniforms(): Uint32Array {
    return this.#export.uniforms();
  }

  /** One for each image parameter that the shader reads. Give the prefix that `source` was given. */
  textures(prefix = "worley"): ShaderTexture[] {
    return JSON.parse(this.#export.textures(String(prefix)));
  }

  /** Whether the two differ only in their uniforms, so that one compiled program serves both. */
  sharesSourceWith(other: Shader): boolean {
    return this.#export.shares_source_with(other.#export);
  }

  /** Gives its memory back now. Otherwise that waits for the garbage collector and the event loop. */
  free(): void {
    this.#export.free();
  }

  /** The member of the shader's result that holds this value or output. */
  member(name: string): string {
    return this.#export.member(String(name));
  }

  /** The member that holds a value's gradient, in a pattern's shader with `slopes`. */
  slopeMember(name: string): string {
    return this.#export.slope_member(String(name));
  }
}
