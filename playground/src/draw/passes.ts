// The draw calls: add a sample to the means, and show the means.

import {
  DoubleSide,
  FloatType,
  GLSL3,
  Group,
  HalfFloatType,
  type IUniform,
  Mesh,
  NearestFilter,
  PerspectiveCamera,
  PlaneGeometry,
  RawShaderMaterial,
  WebGLRenderer,
  WebGLRenderTarget,
} from "three";
import meshVertex from "./glsl/mesh.vert.glsl";
import screenVertex from "./glsl/screen.vert.glsl";
import { EMPTY, PRECISION, type Program, SHOW } from "./program.js";
import { type Scene, type Size, spanOf } from "./scene.js";
import { geometryOf, type Shape, shapeOf } from "./shapes.js";
import { Textures } from "./textures.js";

const TURN = 2 * Math.PI;
const CAMERA_DISTANCE = 4.5;

/** The `index`th of an even scatter over a pixel, starting at its centre: the R2 sequence. */
const jitter = (index: number): number[] =>
  [0.754877666, 0.569840291].map((step) => ((0.5 + index * step) % 1) - 0.5);

/** Colour and height; roughness, metal, occlusion and alpha; and emission. */
function samplersOf({ textures }: WebGLRenderTarget): Record<string, unknown> {
  const [stage_mean, stage_finish, stage_emission] = textures;
  return { stage_mean, stage_finish, stage_emission };
}

export class Passes {
  readonly #renderer: WebGLRenderer;
  /** One set for every material. three.js fixes the names at the first draw, so none is removed. */
  readonly #uniforms: Record<string, IUniform> = {};
  readonly #textures = new Textures();
  readonly #screen = new Mesh(new PlaneGeometry(2, 2));
  readonly #model = new Mesh();
  readonly #world = new Group().add(this.#screen, this.#model);
  readonly #camera = new PerspectiveCamera(30, 1, 3, 6);
  readonly #empty = this.#material(EMPTY, false);
  readonly #show = this.#material(SHOW, false);
  /** The means so far, and the buffer for the next. */
  #targets: [WebGLRenderTarget, WebGLRenderTarget];
  #shape: Shape | undefined;

  constructor(gl: WebGL2RenderingContext) {
    this.#renderer = new WebGLRenderer({ canvas: gl.canvas, context: gl });
    this.#renderer.debug.onShaderError = (_, program, __, fragment) => {
      throw new Error(gl.getShaderInfoLog(fragment) || gl.getProgramInfoLog(program) || "no log");
    };
    // Halves terrace the height a little, but some phones have nothing else.
    const heightType = gl.getExtension("EXT_color_buffer_float") ? FloatType : HalfFloatType;
    const target = (): WebGLRenderTarget => {
      const filters = { minFilter: NearestFilter, magFilter: NearestFilter };
      const made = new WebGLRenderTarget(1, 1, { count: 3, type: HalfFloatType, ...filters });
      made.texture.type = heightType;
      return made;
    };
    this.#targets = [target(), target()];
    this.#screen.frustumCulled = this.#model.frustumCulled = false;
    this.#screen.renderOrder = -1;
    this.#camera.position.z = CAMERA_DISTANCE;
  }

  /** Compiles off the page's thread, where the browser can. */
  async compile(fragment: string, isSolid: boolean): Promise<RawShaderMaterial> {
    const material = this.#material(fragment, isSolid);
    const geometry = this.#screen.geometry;
    this.#renderer.setRenderTarget(this.#targets[1]);
    await this.#renderer.compileAsync(new Mesh(geometry, material), this.#camera);
    return material;
  }

  /** Draws `rows` of sample number `index`, from `row` up. */
  sample(
    scene: Scene,
    program: Program,
    material: RawShaderMaterial,
    { size, index, row, rows }: { size: Size; index: number; row: number; rows: number },
  ): void {
    const [width, height] = size;
    const [mean, next] = this.#targets;
    const [dx = 0, dy = 0] = jitter(index);
    const step = spanOf(scene.state) / Math.min(width, height);
    for (const target of this.#targets) target.setSize(width, height);
    this.#set({
      ...program.uniforms,
      ...this.#textures.of(program.samplers),
      ...samplersOf(mean),
      stage_weight: 1 / (index + 1),
      stage_middle: [width / 2 + dx, height / 2 + dy],
      stage_step: step,
      stage_depth: program.relief / step,
      // The first sample may be the only one. Later ones share the pixel, and can be sharper.
      stage_blur: index === 0 ? 1 : 0.25,
    });

    this.#screen.material = program.isSolid ? this.#empty : material;
    this.#model.visible = program.isSolid;
    if (program.isSolid) {
      this.#model.material = material;
      this.#pose(scene, size, dx, dy);
    }
    next.scissorTest = true;
    next.scissor.set(0, row, width, Math.min(rows, height - row));
    this.#renderer.setRenderTarget(next);
    this.#renderer.render(this.#world, this.#camera);
  }

  /** Call when every row of a sample is drawn. */
  finishSample(): void {
    this.#targets.reverse();
  }

  show(): void {
    const { width, height } = this.#targets[0];
    const canvas = this.#renderer.domElement;
    if (canvas.width !== width || canvas.height !== height) {
      this.#renderer.setSize(width, height, false);
    }
    this.#set(samplersOf(this.#targets[0]));
    this.#screen.material = this.#show;
    this.#model.visible = false;
    this.#renderer.setRenderTarget(null);
    this.#renderer.render(this.#world, this.#camera);
  }

  dispose(): void {
    this.#textures.keepOnly([]);
    this.#renderer.dispose();
  }

  #pose({ state, mesh }: Scene, [width, height]: Size, dx: number, dy: number): void {
    const shape = shapeOf(state, mesh);
    if (shape !== this.#shape) {
      this.#model.geometry.dispose();
      this.#model.geometry = geometryOf(shape);
      this.#shape = shape;
    }
    const [yaw, pitch, span] = state.orbit;
    this.#model.rotation.set(TURN * pitch, TURN * yaw, 0);
    this.#camera.zoom = Math.min(width / height, 1) / span;
    this.#camera.setViewOffset(width, height, dx, dy, width, height);
  }

  #set(values: Record<string, unknown>): void {
    for (const [name, value] of Object.entries(values)) this.#uniforms[name] = { value };
  }

  #material(fragmentShader: string, isSolid: boolean): RawShaderMaterial {
    return new RawShaderMaterial({
      glslVersion: GLSL3,
      vertexShader: PRECISION + (isSolid ? meshVertex : screenVertex),
      fragmentShader,
      uniforms: this.#uniforms,
      depthTest: isSolid,
      depthWrite: isSolid,
      side: DoubleSide,
    });
  }
}
