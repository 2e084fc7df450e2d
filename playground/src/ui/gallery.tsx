// Thumbnails of the looks or of the values, made by the engine when they are first shown.

import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { catalog } from "worley";
import { INITIAL, type State } from "../state/state.js";
import { state, update } from "../state/store.js";
import { Helper } from "../worker/helper.js";
import type { Order } from "../worker/jobs.js";
import { titled } from "./fields.js";
import { valueChoices } from "./noise-panel.js";

const SIDE = 128;

interface Item {
  key: string;
  label: string;
  disabled?: boolean;
  isChosen: boolean;
  choose(): void;
  order(): Order;
}

const thumbnails = signal<ReadonlyMap<string, string>>(new Map());

async function makeThumbnails(items: Item[]): Promise<void> {
  const helper = new Helper();
  for (const { key, order } of items) {
    if (thumbnails.value.has(key)) continue;
    const file = await helper.run((jobs) => jobs.make(order()));
    const url = URL.createObjectURL(new Blob([file], { type: "image/png" }));
    thumbnails.value = new Map(thumbnails.value).set(key, url);
  }
  helper.stop();
}

const looks = (now: State): Item[] =>
  catalog.looks.map(({ name, source }) => ({
    key: `look ${name}`,
    label: titled(name),
    isChosen: now.look === name && now.recipe === null,
    choose: () =>
      update({ look: name, recipe: null, params: new Map(), map: "", tile: INITIAL.tile }),
    order: () => ({
      kind: "image",
      recipe: { source, params: [], seed: 0, phase: 0 },
      // Half a tile, as a whole one is too fine to know at this size.
      options: { size: SIDE, antialias: 2, tiles: 0.5 },
    }),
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
      pattern: {},
      options: { size: SIDE, bits: 8, cells: 3, value },
    }),
  }));

export function Gallery(): JSX.Element {
  const { view } = state.value;
  const items = (view === "looks" ? looks : values)(state.value);
  const strip = useRef<HTMLDivElement>(null);
  useEffect(() => {
    void makeThumbnails(items);
    const chosen = strip.current?.querySelector<HTMLElement>("label:has(:checked)");
    if (strip.current && chosen) {
      strip.current.scrollLeft =
        chosen.offsetLeft - (strip.current.clientWidth - chosen.clientWidth) / 2;
    }
  }, [view]);
  return (
    <div
      class="gallery"
      role="radiogroup"
      aria-label={view === "looks" ? "Gallery" : "Value"}
      ref={strip}
    >
      {items.map(({ key, label, disabled, isChosen, choose }) => (
        <label key={key} title={disabled ? "Needs the Euclidean metric" : label}>
          <input
            type="radio"
            name="gallery"
            checked={isChosen}
            disabled={disabled}
            onChange={choose}
          />
          <span class="thumbnail">
            {thumbnails.value.has(key) && <img src={thumbnails.value.get(key)} alt="" />}
          </span>
          <span class="caption">{label}</span>
        </label>
      ))}
    </div>
  );
}
