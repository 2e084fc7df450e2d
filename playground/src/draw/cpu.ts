// Draws with the WebAssembly engine, in a worker: first a draft, and in full once the scene is still.

import { clamp } from "../maths.js";
import { recipeData, shownMap } from "../state/look.js";
import { messageOf, notify } from "../state/notice.js";
import { isIdentity, onSlice, patternOptions, shownSlope } from "../state/pattern.js";
import { Helper, Stopped } from "../worker/helper.js";
import type { Order } from "../worker/jobs.js";
import { type Painter, type Present, type Scene, type Size, spanOf } from "./scene.js";

/** The milliseconds that a draft should take. */
const DRAFT_TIME = 80;
/** After this many milliseconds, a job for an old scene is not worth waiting for. */
const PATIENCE = 400;
const [LEAST_SIDE, MOST_SIDE] = [32, 1536];

/** `side` is the pixels along a tile, or along the stage's shorter side. */
function orderOf(
  { state, phase, range }: Scene,
  size: Size,
  side: number,
  isDraft: boolean,
): Order {
  if (state.view === "looks") {
    const antialias = isDraft ? 1 : undefined;
    const options = {
      size: side,
      bits: 8,
      output: shownMap(state) || undefined,
      antialias,
    } as const;
    return { kind: "image", recipe: recipeData(state, phase), options };
  }
  const [x, y, span] = state.field;
  const [across = 1, down = 1] = size.map((length) => length / Math.min(...size));
  const options = {
    size: [Math.round(side * across), Math.round(side * down)],
    bits: 8,
    value: state.value,
    cells: [span * across, span * down],
    origin: onSlice(state, x - (span * across) / 2, y - (span * down) / 2),
    ...(isIdentity(state.value) ? {} : { slope: shownSlope(state), range, invert: state.invert }),
  } as const;
  return { kind: "noise", pattern: patternOptions(state, phase), options };
}

export class CpuPainter implements Painter {
  readonly #present: Present;
  readonly #canvas = document.createElement("canvas");
  readonly #helper = new Helper();
  #draftSide = 192;
  #job: { scene: Scene; size: Size; began: number; isDraft: boolean; isDone: boolean } | undefined;

  constructor(present: Present) {
    this.#present = present;
  }

  paint(scene: Scene, size: Size): boolean {
    const job = this.#job;
    const isCurrent = job?.scene === scene && job.size === size;
    if (job !== undefined && !job.isDone) {
      const isOutdated = job.isDraft ? job.scene.state !== scene.state : !isCurrent;
      if (isOutdated && performance.now() - job.began > PATIENCE) this.#helper.stop();
      return false;
    }
    if (isCurrent && !job.isDraft) return true;
    void this.#run(scene, size, !isCurrent);
    return false;
  }

  /** Call on frames that something else draws. */
  rest(): void {
    this.#helper.stop();
    this.#job = undefined;
  }

  async #run(scene: Scene, size: Size, isDraft: boolean): Promise<void> {
    const job = { scene, size, began: performance.now(), isDraft, isDone: false };
    this.#job = job;
    const whole = Math.min(...size) / (scene.state.view === "looks" ? spanOf(scene.state) : 1);
    const side = Math.round(clamp(whole, LEAST_SIDE, isDraft ? this.#draftSide : MOST_SIDE));
    try {
      const order = orderOf(scene, size, side, isDraft);
      const { file } = await this.#helper.run((jobs) => jobs.make(order));
      const image = await createImageBitmap(file);
      if (this.#job === job) this.#show(scene, size, image);
    } catch (error) {
      if (!(error instanceof Stopped)) notify(`The picture can't be drawn: ${messageOf(error)}`);
    }
    if (isDraft) {
      const gain = clamp(Math.sqrt(DRAFT_TIME / (performance.now() - job.began)), 0.5, 1.25);
      this.#draftSide = clamp(this.#draftSide * gain, LEAST_SIDE, MOST_SIDE);
    }
    job.isDone = true;
  }

  #show({ state }: Scene, [width, height]: Size, image: ImageBitmap): void {
    Object.assign(this.#canvas, { width, height });
    const context = this.#canvas.getContext("2d");
    // The baker makes the first tile, which is all that can be shown of an endless look.
    const pattern = context?.createPattern(image, state.endless ? "no-repeat" : "repeat");
    if (context && pattern && state.view === "looks") {
      const [x, y] = state.tile;
      const tile = Math.min(width, height) / spanOf(state);
      const corner = new DOMMatrix().translate(width / 2 - x * tile, height / 2 - y * tile);
      pattern.setTransform(corner.scale(tile / image.width));
      context.fillStyle = pattern;
      context.fillRect(0, 0, width, height);
    } else {
      context?.drawImage(image, 0, 0, width, height);
    }
    image.close();
    this.#present(this.#canvas);
  }
}
