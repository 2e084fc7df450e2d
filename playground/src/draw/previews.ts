// The open recipe's images, decoded for the GPU and for the panel.

import { computed, effect, signal } from "@preact/signals";
import { type ImageParam, imageParams } from "../state/inputs.js";
import { imagesOf, recipe } from "../state/look.js";
import { messageOf } from "../state/notice.js";
import { state } from "../state/store.js";
import { Helper, latestOnly } from "../worker/helper.js";
import type { ImagePreview } from "../worker/images.js";

/** Each picture, or why it can't be shown. */
const decoded = signal<ReadonlyMap<string, ImagePreview | string>>(new Map());

/** One file gives other numbers as data than as colours. Without a key, it is the built-in picture. */
const idOf = ({ isData }: ImageParam, key = ""): string => `${isData} ${key}`;

const wanted = computed(() => {
  const images = imagesOf(state.value, recipe.value);
  return imageParams(recipe.value).map((param) => {
    const image = images.find((image) => image.param === param.name);
    return { param, file: image?.file, id: idOf(param, image?.key) };
  });
});

/** By parameter. One that is still being decoded has `undefined`. */
export const previews = computed(
  () => new Map(wanted.value.map(({ param, id }) => [param.name, decoded.value.get(id)])),
);

/** A worker's memory never shrinks, so each picture has a worker of its own. */
function decode({ isData }: ImageParam, file: Blob | undefined): Promise<ImagePreview> {
  const helper = new Helper();
  return helper.run((jobs) => jobs.previewImage(file, isData)).finally(() => helper.stop());
}

function add(id: string, preview: ImagePreview | string): void {
  const kept = [...decoded.value].filter(([old]) => wanted.value.some(({ id }) => id === old));
  decoded.value = new Map(kept).set(id, preview);
}

/** Decodes a file that a parameter is about to take. It throws if the file is no picture. */
export async function preparePreview(param: ImageParam, key: string, file: Blob): Promise<void> {
  add(idOf(param, key), await decode(param, file));
}

const decodeWanted = latestOnly(async (images: typeof wanted.value) => {
  for (const { param, file, id } of images) {
    if (!decoded.peek().has(id)) add(id, await decode(param, file).catch(messageOf));
  }
});

effect(() => {
  if ([...previews.value.values()].includes(undefined)) decodeWanted(wanted.value);
});
