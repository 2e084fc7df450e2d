// The user's recipes and the looks, or the noise's values, with thumbnails that the engine makes.

import { signal, useSignal } from "@preact/signals";
import type { JSX, RefObject } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { catalog } from "worley";
import { beWary } from "../draw/loop.js";
import { imageFiles } from "../state/images.js";
import type { RecipeData } from "../state/inputs.js";
import { compile, functionFiles } from "../state/library.js";
import { openLook, recipeData, workingVersion } from "../state/look.js";
import { type Saved, saved } from "../state/saved.js";
import type { State } from "../state/state.js";
import { state, update } from "../state/store.js";
import { Helper, latestOnly } from "../worker/helper.js";
import type { Order } from "../worker/jobs.js";
import { titled } from "./fields.js";
import { valueChoices } from "./noise-panel.js";

const SIDE = 128;
/** A recipe's thumbnail is made again once it has been left alone for this many milliseconds. */
const QUIET = 500;

interface Item {
  key: string;
  label: string;
  disabled?: boolean;
  isChosen: boolean;
  /** Whether it has no picture, as it holds only functions. */
  isFunctions?: boolean;
  choose(): void;
  order(): Order;
}

const thumbnails = signal<ReadonlyMap<string, { version: string; url: string }>>(new Map());

const makeThumbnails = latestOnly(async (items: Item[]) => {
  const helper = new Helper();
  for (const { key, order } of items) {
    const [old, wanted] = [thumbnails.value.get(key), order()];
    const version = JSON.stringify(wanted);
    if (old?.version === version) continue;
    // The stage says what is wrong, once the recipe is opened.
    const made = await helper.run((jobs) => jobs.make(wanted)).catch(() => null);
    if (made === null) continue;
    const url = URL.createObjectURL(new Blob([made.file], { type: "image/png" }));
    thumbnails.value = new Map(thumbnails.value).set(key, { version, url });
    if (old !== undefined) URL.revokeObjectURL(old.url);
  }
  helper.stop();
});

/** Half a tile, as a whole one is too fine to know at this size. */
const thumbnailOf = (recipe: RecipeData): Order => ({
  kind: "image",
  recipe,
  options: { size: SIDE, antialias: 2, tiles: 0.5 },
});

export function openSaved(entry: Saved): void {
  if (entry.own.isFromLink) beWary();
  openLook(entry);
}

const ownRecipes = (now: State): Item[] =>
  [...saved.value.values()].reverse().map((entry) => ({
    key: `own ${entry.own.id}`,
    label: titled(entry.own.name),
    isChosen: now.own?.id === entry.own.id,
    isFunctions: functionFiles.value.includes(entry.own.name),
    choose: () => openSaved(entry),
    order: () =>
      thumbnailOf(recipeData(entry, 0, workingVersion(compile(entry.recipe), entry.own.lastGood))),
  }));

const looks = (now: State): Item[] =>
  catalog.looks.map(({ name, source }) => ({
    key: `look ${name}`,
    label: titled(name),
    isChosen: now.look === name && now.recipe === null,
    choose: () => openLook({ look: name }),
    order: () =>
      thumbnailOf({ source, files: {}, params: [], images: [], seed: 0, phase: 0, endless: false }),
  }));

const values = (now: State): Item[] =>
  valueChoices(now).map(({ value, label, disabled }) => ({
    key: `value ${value}`,
    label,
    disabled,
    isChosen: now.value === value,
    choose: () => update({ value }),
    order: () => ({
      kind: "noise",
      // Otherwise every cell has one size.
      pattern: value === "size" ? { variety: 0.5 } : {},
      options: { size: SIDE, bits: 8, cells: 3, value },
    }),
  }));

const keysOf = (items: Item[]): string => items.map(({ key }) => key).join();

/** Those of the strip's items that are scrolled into sight, or nearly. Only they need pictures. */
function useInSight(strip: RefObject<HTMLElement | null>, items: Item[]): Item[] {
  const keys = useSignal<ReadonlySet<string | null>>(new Set());
  useEffect(() => {
    const follow = (entries: IntersectionObserverEntry[]): void => {
      const next = new Set(keys.peek());
      for (const { target, isIntersecting } of entries) {
        next[isIntersecting ? "add" : "delete"](target.getAttribute("data-key"));
      }
      keys.value = next;
    };
    const observer = new IntersectionObserver(follow, {
      root: strip.current,
      rootMargin: "0px 25%",
    });
    for (const child of strip.current?.children ?? []) observer.observe(child);
    return () => observer.disconnect();
  }, [keysOf(items)]);
  return items.filter(({ key }) => keys.value.has(key));
}

export function Gallery(): JSX.Element {
  const now = state.value;
  const { view } = now;
  const items = view === "looks" ? [...ownRecipes(now), ...looks(now)] : values(now);
  const strip = useRef<HTMLDivElement>(null);
  const inSight = useInSight(strip, items);
  useEffect(() => void makeThumbnails(inSight), [keysOf(inSight)]);
  useEffect(() => {
    const timer = setTimeout(() => makeThumbnails(inSight), QUIET);
    return () => clearTimeout(timer);
  }, [keysOf(inSight), saved.value, imageFiles.value]);
  // Only sideways: `scrollIntoView` would also take a phone's page away from the editor.
  useEffect(() => {
    const chosen = strip.current?.querySelector<HTMLElement>("label:has(:checked)");
    if (!strip.current || !chosen) return;
    const room = strip.current.clientWidth - chosen.clientWidth;
    const left = chosen.offsetLeft - strip.current.scrollLeft;
    if (left < 0 || left > room) strip.current.scrollLeft = chosen.offsetLeft - room / 2;
  }, [items.find((item) => item.isChosen)?.key]);
  return (
    <div
      class="gallery"
      role="radiogroup"
      aria-label={view === "looks" ? "Gallery" : "Value"}
      ref={strip}
    >
      {items.map(({ key, label, disabled, isChosen, isFunctions, choose }) => (
        <label key={key} data-key={key} title={disabled ? "Needs the Euclidean metric" : label}>
          <input
            type="radio"
            name="gallery"
            checked={isChosen}
            disabled={disabled}
            onChange={choose}
          />
          <span class={isFunctions ? "thumbnail functions" : "thumbnail"}>
            {!isFunctions && thumbnails.value.has(key) && (
              <img src={thumbnails.value.get(key)?.url} alt="" />
            )}
          </span>
          <span class="caption">{label}</span>
        </label>
      ))}
    </div>
  );
}
