// Draws with the exported GLSL. A scene that moves gets as many pixels as the GPU keeps up with.
// Once it is still, it is drawn again in full, a strip at a time, and anti-aliased.

import type { RawShaderMaterial } from "three";
import { Pace } from "./pace.js";
import { Passes } from "./passes.js";
import { type Program, programOf } from "./program.js";
import type { Painter, Present, Scene, Size } from "./scene.js";

const SAMPLES = 16;
/** The most draws spent on anti-aliasing, which gives a slow GPU fewer samples. */
const MAX_DRAWS = 48;
/** How long a scene must last to count as still, in milliseconds. */
const STILL = 150;
const MAX_COMPILED = 24;

interface Picture {
  scene: Scene;
  program: Program;
  material: RawShaderMaterial;
  full: Size;
  began: number;
  /** What to draw next. */
  size: Size;
  index: number;
  row: number;
}

export class GpuPainter implements Painter {
  readonly #present: () => void;
  readonly #passes: Passes;
  readonly #pace: Pace;
  readonly #isEmulated: boolean;
  /** By source text, oldest first. */
  readonly #compiled = new Map<string, RawShaderMaterial>();
  #isCompiling = false;
  #failure: unknown;
  #picture: Picture | undefined;

  /** The canvas's context, if it can do all that is needed. */
  static context(canvas: HTMLCanvasElement): WebGL2RenderingContext | null {
    const gl = canvas.getContext("webgl2", {
      antialias: false,
      depth: false,
      preserveDrawingBuffer: true,
    });
    const targets = ["EXT_color_buffer_float", "EXT_color_buffer_half_float"];
    return targets.some((name) => gl?.getExtension(name)) ? gl : null;
  }

  constructor(gl: WebGL2RenderingContext, present: Present) {
    this.#present = () => present(gl.canvas as HTMLCanvasElement);
    this.#passes = new Passes(gl);
    this.#pace = new Pace(gl);
    const name = gl.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL;
    this.#isEmulated = /swiftshader|llvmpipe|basic render/i.test(
      gl.getParameter(name ?? gl.RENDERER),
    );
  }

  /** Throws if the driver refuses the shader. */
  paint(scene: Scene, full: Size): boolean {
    if (this.#failure !== undefined) throw this.#failure;
    if (this.#isCompiling || !this.#pace.mayDraw()) return false;
    if (this.#picture?.scene !== scene || this.#picture.full !== full) {
      const picture = this.#begin(scene, full);
      if (picture === undefined) return false;
      this.#picture = picture;
      this.#draw(picture, picture.size[1]);
      return false;
    }

    const picture = this.#picture;
    const [width, height] = full;
    if (picture.size !== full) {
      if (performance.now() - picture.began < STILL) {
        this.#pace.rest();
        return false;
      }
      Object.assign(picture, { size: full, index: 0 });
    }
    const rows = Math.ceil(this.#pace.pixels / width);
    const samples = Math.min(SAMPLES, Math.max(4, Math.floor((MAX_DRAWS * rows) / height)));
    if (picture.index >= samples && picture.row === 0) {
      this.#pace.rest();
      return this.#pace.inFlight() === 0;
    }
    this.#draw(picture, rows);
    return false;
  }

  /** Whether WebGL is emulated on the CPU, and too slowly to animate. */
  isSlow(): boolean {
    return this.#isEmulated && this.#pace.isSlow();
  }

  /** Call on frames that something else draws. */
  rest(): void {
    this.#pace.rest();
  }

  dispose(): void {
    for (const material of this.#compiled.values()) material.dispose();
    this.#passes.dispose();
  }

  /** The start of a picture, unless its images must be decoded or its shader compiled first. */
  #begin(scene: Scene, full: Size): Picture | undefined {
    if (scene.state.view === "looks" && [...scene.images.values()].includes(undefined)) {
      this.#pace.rest();
      return undefined;
    }
    const program = programOf(scene);
    const last = this.#picture;
    const isSame =
      last?.program.variant === program.variant &&
      last.program.shader.sharesSourceWith(program.shader);
    const material = isSame ? last.material : this.#materialFor(program);
    if (material === undefined) return undefined;

    const scale = Math.sqrt(this.#pace.pixels / (full[0] * full[1]));
    const size: Size = scale >= 1 ? full : [Math.ceil(full[0] * scale), Math.ceil(full[1] * scale)];
    return { scene, program, material, full, began: performance.now(), size, index: 0, row: 0 };
  }

  #materialFor(program: Program): RawShaderMaterial | undefined {
    const fragment = program.fragment();
    const found = this.#compiled.get(fragment);
    this.#pace.forget();
    if (found !== undefined) return found;

    for (const [source, material] of this.#compiled) {
      if (this.#compiled.size < MAX_COMPILED || material === this.#picture?.material) continue;
      material.dispose();
      this.#compiled.delete(source);
    }
    this.#isCompiling = true;
    this.#passes
      .compile(fragment, program.isSolid)
      .then((material) => this.#compiled.set(fragment, material))
      .catch((error) => {
        this.#failure = error;
      })
      .finally(() => {
        this.#isCompiling = false;
      });
    return undefined;
  }

  #draw(picture: Picture, rows: number): void {
    this.#passes.sample(picture.scene, picture.program, picture.material, { ...picture, rows });
    picture.row += rows;
    if (picture.row >= picture.size[1]) {
      picture.row = 0;
      picture.index++;
      this.#passes.finishSample();
      this.#passes.show();
      this.#present();
    }
    this.#pace.drew(picture.full[0] * picture.full[1]);
  }
}
