// Tells the sender of a link, and whoever opens it, what it does not hold.

import { effect, untracked } from "@preact/signals";
import { imageParams } from "../state/inputs.js";
import { imagesOf, recipe } from "../state/look.js";
import { listed, notice, notify } from "../state/notice.js";
import { link, linked, state } from "../state/store.js";

/** The link, once the user has been told what to send with it. */
export function linkToShare(): string {
  const pictures = imagesOf(state.value, recipe.value).map(({ fileName }) => fileName);
  const files = [...Object.keys(recipe.value.files), ...pictures];
  if (state.value.view === "looks" && files.length > 0) {
    const them = files.length > 1 ? "them" : "it";
    notify(`A link does not hold ${listed(files)}. Send ${them} too, to be dropped on the page.`);
  }
  return link();
}

function explainLink(): void {
  const { own, view } = state.value;
  if (view !== "looks" || !own?.isFromLink || notice.value !== null) return;
  const files = Object.keys(recipe.value.files);
  const lacksPictures = imageParams(recipe.value).length > 0 && own.images.length === 0;
  const remarks = [
    files.length > 0 && `A link holds no other files, so this uses your own ${listed(files)}.`,
    lacksPictures && "A link holds no pictures, so this shows the built-in one.",
  ];
  notify(remarks.filter(Boolean).join(" ") || null);
}

export function explainLinks(): void {
  effect(() => {
    if (linked.value.recipe !== null) untracked(explainLink);
  });
}
