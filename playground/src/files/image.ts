// Pictures that the user gives the page.

import { preparePreview } from "../draw/previews.js";
import { keepImage, newImageKey } from "../state/images.js";
import { type ImageParam, imageParams } from "../state/inputs.js";
import { chooseImage, imagesOf, recipe } from "../state/look.js";
import { notify } from "../state/notice.js";
import { nameOf } from "../state/state.js";
import { state } from "../state/store.js";

/** Room for 4096² pixels of uncompressed floats. */
const MAX_BYTES = 300e6;

/** The parameter that the file's name mentions, or else the first that has no picture yet. */
function paramFor({ name }: File, params: ImageParam[]): ImageParam | undefined {
  const filled = imagesOf(state.value, recipe.value).map(({ param }) => param);
  const words = (text: string): string => `_${text.toLowerCase().replace(/\W+/g, "_")}_`;
  return (
    params.find((param) => words(name).includes(words(param.name))) ??
    params.find((param) => !filled.includes(param.name)) ??
    params[0]
  );
}

/** Gives it to the parameter `target`, or to the likeliest, and gives a remark if there is one. */
export async function openImage(file: File, target?: string): Promise<string | null> {
  const params = imageParams(recipe.value);
  const param = params.find(({ name }) => name === target) ?? paramFor(file, params);
  if (param === undefined) {
    throw new Error("the recipe takes no picture. Add “param photo = image”, and sample it");
  }
  if (file.size > MAX_BYTES) throw new Error(`it is over ${MAX_BYTES / 1e6} MB`);
  notify(`Reading ${file.name}…`);
  const owner = nameOf(state.value);
  // A copy, as a `File` can't be read once it has changed on the disk.
  const [key, copy] = [newImageKey(), new Blob([await file.arrayBuffer()])];
  await preparePreview(param, key, copy);
  const isKept = await keepImage(key, copy);
  if (nameOf(state.value) !== owner) throw new Error("another recipe was opened meanwhile");
  chooseImage(param.name, { key, fileName: file.name });
  return isKept ? null : "This browser will not keep the picture, so a reload will lose it.";
}
