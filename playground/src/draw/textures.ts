import { DataTexture, FloatType, RGBAFormat } from "three";
import type { Texels } from "../worker/images.js";

/** The pictures that are on the GPU: those of the latest draw. */
export class Textures {
  readonly #uploaded = new Map<Texels, DataTexture>();

  /** The textures for these samplers. */
  of(samplers: ReadonlyMap<string, Texels>): Record<string, DataTexture> {
    this.keepOnly([...samplers.values()]);
    return Object.fromEntries([...samplers].map(([name, texels]) => [name, this.#upload(texels)]));
  }

  keepOnly(needed: Texels[]): void {
    for (const [texels, texture] of this.#uploaded) {
      if (needed.includes(texels)) continue;
      texture.dispose();
      this.#uploaded.delete(texels);
    }
  }

  /** The exported shader blends texels itself, so floats need no extension for filtering. */
  #upload(texels: Texels): DataTexture {
    const known = this.#uploaded.get(texels);
    if (known !== undefined) return known;
    const texture = new DataTexture(
      texels.data,
      texels.width,
      texels.height,
      RGBAFormat,
      FloatType,
    );
    texture.needsUpdate = true;
    this.#uploaded.set(texels, texture);
    return texture;
  }
}
