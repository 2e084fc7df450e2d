// Keeps the GPU's work small enough for the page to stay responsive.

import { clamp } from "../maths.js";

/** Milliseconds between draws. Past `SLOW`, motion looks jerky. */
const [QUICK, SLOW] = [22, 50];
/** A phone that is saving power shows 30 frames a second, however quick they are. */
const SLOWEST_SCREEN = 34;
const [LEAST_PIXELS, FIRST_PIXELS, MOST_PIXELS] = [2 ** 14, 2 ** 15, 2 ** 22];
/** A browser reports a draw as finished a frame or two late, even when it was quick. */
const MAX_IN_FLIGHT = 3;

export class Pace {
  /** How many pixels one draw may cover. It only doubles and halves, so buffers seldom resize. */
  pixels = FIRST_PIXELS;
  #ceiling = MOST_PIXELS;
  /** How many draws in a row were quick, or minus how many were slow. */
  #streak = 0;
  #shortest = SLOWEST_SCREEN;
  #lastDraw: number | undefined;
  #fences: WebGLSync[] = [];
  readonly #gl: WebGL2RenderingContext;

  constructor(gl: WebGL2RenderingContext) {
    this.#gl = gl;
  }

  /** How many draws the GPU has yet to finish. */
  inFlight(): number {
    const gl = this.#gl;
    this.#fences = this.#fences.filter((fence) => {
      const isPending = gl.getSyncParameter(fence, gl.SYNC_STATUS) === gl.UNSIGNALED;
      if (!isPending) gl.deleteSync(fence);
      return isPending;
    });
    return this.#fences.length;
  }

  /** Whether even a small picture has proved too much. */
  isSlow(): boolean {
    return this.#ceiling <= FIRST_PIXELS;
  }

  mayDraw(): boolean {
    return this.inFlight() < MAX_IN_FLIGHT;
  }

  /** Call after each draw. `wanted` is the number of pixels on the whole stage. */
  drew(wanted: number): void {
    const gl = this.#gl;
    const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    if (fence !== null) this.#fences.push(fence);
    gl.flush();

    const now = performance.now();
    const took = now - (this.#lastDraw ?? Number.NaN);
    this.#lastDraw = now;
    if (took < this.#shortest) this.#shortest = took;
    if (took < Math.max(QUICK, 1.2 * this.#shortest)) this.#streak = Math.max(this.#streak, 0) + 1;
    if (took > SLOW) this.#streak = Math.min(this.#streak, 0) - 1;
    if (this.#streak <= -3) {
      this.#ceiling = this.pixels / 2;
      this.#scale(0.5);
    } else if (this.#streak > MAX_IN_FLIGHT && this.pixels < wanted) {
      // A slow patch may have been the rest of the machine's doing.
      if (this.#streak % 120 === 0) this.#ceiling *= 2;
      if (this.pixels < this.#ceiling) this.#scale(this.#ceiling < MOST_PIXELS ? 2 : 4);
    }
  }

  /** Call on a frame with nothing to draw, so that the wait is not taken for slowness. */
  rest(): void {
    this.#lastDraw = undefined;
  }

  /** Call when the shader changes, as it may be faster than the last. */
  forget(): void {
    this.#ceiling = MOST_PIXELS;
    this.#streak = 0;
    this.rest();
  }

  #scale(factor: number): void {
    this.pixels = clamp(this.pixels * factor, LEAST_PIXELS, MOST_PIXELS);
    this.#streak = 0;
  }
}
