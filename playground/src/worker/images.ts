// Decodes the user's pictures, with the command line's decoder.

import { type Image, Recipe } from "worley";
import { type ImageFile, imageParams } from "../state/inputs.js";

/** The longest side of a texture. Every WebGL2 takes it, and the stage is seldom larger. */
const TEXTURE_SIDE = 2048;
const THUMBNAIL_SIDE = 96;

/** Rows of RGBA, top first, as `sample` reads them. */
export interface Texels {
  width: number;
  height: number;
  data: Float32Array;
}

/** A picture as the page shows it. */
export interface ImagePreview {
  /** Of the file's picture, as it stands. */
  size: [width: number, height: number];
  texels: Texels;
  thumbnail: Blob;
}

/** The last recipe's images, since the frames of an animation come as one job each. */
let decoded = new Map<string, Image>();

export async function setImages(recipe: Recipe, images: ImageFile[]): Promise<void> {
  const earlier = decoded;
  decoded = new Map();
  try {
    for (const { param, key, file } of images) {
      const id = `${key} ${imageParams(recipe).find(({ name }) => name === param)?.isData}`;
      recipe.set(param, earlier.get(id) ?? (await file.arrayBuffer()));
      decoded.set(id, recipe.getImage(param));
    }
  } finally {
    for (const image of earlier.values()) image.free();
  }
}

/** Without a file, it is the built-in picture. */
export async function previewImage(file: Blob | undefined, isData: boolean): Promise<ImagePreview> {
  const viewer = new Recipe(`
    param picture = ${isData ? "image(data)" : "image"}
    out shown = sample(picture, p, edge: clamp)${isData ? ".xyz" : ""}
    opacity = sample_alpha(picture, p, edge: clamp)
    out texel = vec4(vec3(shown), opacity)
    set alpha = opacity`);
  try {
    if (file !== undefined) viewer.set("picture", await file.arrayBuffer());
  } catch (error) {
    throw new Error((error as Error).message.replace("picture: ", ""));
  }
  const image = viewer.getImage("picture");
  const size: ImagePreview["size"] = [image.width, image.height];
  const within = (most: number): number[] =>
    size.map((side) => Math.ceil(side * Math.min(1, most / Math.max(...size))));
  const [width = 1, height = 1] = size.map((side) => Math.min(side, TEXTURE_SIDE));
  const data = viewer.render("texel", [width, height]);
  const png = viewer.image({ size: within(THUMBNAIL_SIDE), bits: 8, onNote() {} });
  image.free();
  viewer.free();
  const thumbnail = new Blob([png as Uint8Array<ArrayBuffer>], { type: "image/png" });
  return { size, texels: { width, height, data }, thumbnail };
}
