// The state as a URL's fragment, and back. A link comes from anyone, so each part is checked.
//
// The format is a query string: `v=2&look=mud&set.plates=8&recipe=<zlib, in base64url>`.

import { strFromU8, strToU8, Unzlib, zlibSync } from "fflate";
import { catalog, Recipe } from "worley";
import { paramNamed, parse, takes } from "./inputs.js";
import { checkPattern, OPTIONS } from "./pattern.js";
import {
  aboveHorizon,
  type Camera,
  type CameraName,
  confined,
  INITIAL,
  MAX_DENSITY,
  MAX_PERIOD,
  MAX_SEED,
  MAX_Z,
  MESHES,
  NORMAL_MAP,
  PREVIEWS,
  SLOPES,
  type State,
  sourceOf,
  VIEWS,
} from "./state.js";

/** A new key or a new default needs a new version, and the old ones must go on being read. */
const VERSION = 2;
/** Room for the longest recipe, even if it does not compress. */
const MAX_LENGTH = 2 * catalog.maxSourceBytes;
const MAX_PARTS = 128;
const NAME = /^[A-Za-z_]\w{0,63}$/;
const NUMBER = /^-?\d{1,40}(\.\d{1,50})?(e[-+]?\d{1,3})?$/;

/** Each reader throws at text that it can't take. */
type Reader<T> = (text: string) => T;
type Field = Exclude<keyof State, "params" | "options" | "own">;

function insist(condition: unknown): asserts condition {
  if (!condition) throw new Error("damaged");
}

const oneOf =
  <T extends string>(names: readonly T[]): Reader<T> =>
  (text) => {
    const found = names.find((name) => name === text);
    insist(found !== undefined);
    return found;
  };

const flag: Reader<boolean> = (text) => oneOf(["true", "false"])(text) === "true";

const between =
  (min: number, max: number, isWhole = false): Reader<number> =>
  (text) => {
    const number = Number(text) + 0;
    insist(NUMBER.test(text) && min <= number && number <= max);
    insist(!isWhole || Number.isInteger(number));
    return number;
  };

function numbers(text: string, count: number): number[] {
  const parts = text.split(",");
  insist(parts.length === count);
  return parts.map(between(-1e10, 1e10));
}

const camera =
  (name: CameraName): Reader<Camera> =>
  (text) =>
    confined(name, numbers(text, 3) as [number, number, number]);

const READERS: { [Name in Field]: Reader<State[Name]> } = {
  view: oneOf(VIEWS),
  playing: flag,
  phase: between(0, 1),
  look: oneOf(catalog.looks.map((look) => look.name)),
  recipe: unpack,
  seed: between(0, MAX_SEED, true),
  endless: flag,
  preview: oneOf(PREVIEWS),
  map: (text) => (NAME.test(text) ? text : oneOf([NORMAL_MAP])(text)),
  mesh: oneOf(MESHES),
  lamp: (text) => aboveHorizon(numbers(text, 2) as [number, number]),
  tile: camera("tile"),
  orbit: camera("orbit"),
  value: oneOf(catalog.values as State["value"][]),
  slope: oneOf(SLOPES),
  density: between(1, MAX_DENSITY),
  animate: flag,
  tiling: flag,
  period: between(1, MAX_PERIOD, true),
  slice: flag,
  z: between(-MAX_Z, MAX_Z),
  invert: flag,
  lattice: flag,
  points: flag,
  probe: flag,
  field: camera("field"),
};

function pack(source: string): string {
  const base64 = btoa(strFromU8(zlibSync(strToU8(source), { level: 9 }), true));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

function unpack(text: string): string {
  const bytes = strToU8(atob(text.replaceAll("-", "+").replaceAll("_", "/")), true);
  const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
  let [source, length] = ["", 0];
  const inflater = new Unzlib((chunk, isLast) => {
    length += chunk.length;
    insist(length <= catalog.maxSourceBytes);
    source += decoder.decode(chunk, { stream: !isLast });
  });
  // In small steps, as a few bytes can inflate to very many.
  for (let at = 0; at < bytes.length; at += 256) {
    inflater.push(bytes.subarray(at, at + 256), at + 256 >= bytes.length);
  }
  // The inflater ignores zlib's checksum, which is what shows a changed letter.
  const checksum = (packed: Uint8Array): string => packed.subarray(-4).join();
  insist(checksum(zlibSync(strToU8(source), { level: 0 })) === checksum(bytes));
  // The editor counts a line end as one character.
  return source.replace(/\r\n?/g, "\n");
}

/** The fragment, without its `#`. */
export function encode(state: State): string {
  const parts = new URLSearchParams({ v: String(VERSION) });
  for (const [name, text] of state.params) parts.set(`set.${name}`, text);
  for (const [name, text] of state.options) parts.set(`noise.${name}`, text);
  for (const name of Object.keys(READERS) as Field[]) {
    const text = String(state[name]);
    if (name !== "recipe" && text !== String(INITIAL[name])) parts.set(name, text);
  }
  if (state.recipe !== null) parts.set("recipe", pack(state.recipe));
  return parts.toString().replaceAll("%2C", ",");
}

function withPart(state: State, key: string, text: string): State {
  const name = key.slice(key.indexOf(".") + 1);
  if (key.startsWith("set.")) {
    insist(NAME.test(name) && (NUMBER.test(text) || /^#[0-9a-f]{6}$/.test(text)));
    return { ...state, params: new Map(state.params).set(name, text) };
  }
  if (key.startsWith("noise.")) {
    const option = OPTIONS.find((option) => option.name === name);
    insist(
      option?.kind === "choice"
        ? /^[a-z]+(:\d+(\.\d+)?)?$/.test(text)
        : option && NUMBER.test(text),
    );
    return { ...state, options: new Map(state.options).set(name, text) };
  }
  insist(Object.hasOwn(READERS, key));
  return { ...state, [key]: READERS[key as Field](text) };
}

/** As much of the state as can be read, and a message if that is not all of it. It never throws. */
export function decode(fragment: string): { state: State; problem: string | null } {
  const refused = (problem: string) => ({ state: INITIAL, problem });
  if (fragment === "") return { state: INITIAL, problem: null };
  if (fragment.length > MAX_LENGTH) return refused("This link is too long to be the playground's.");

  const parts = new URLSearchParams(fragment);
  const version = parts.get("v") ?? "";
  const isVersion = /^[1-9]\d*$/.test(version);
  // So far versions have only added keys, so one reader serves them all.
  if (isVersion && Number(version) > VERSION) {
    return refused("This link is from a newer playground, so it can't be opened here.");
  }
  if (!isVersion || parts.size > MAX_PARTS) return refused("This link is damaged.");

  let state = INITIAL;
  const damaged = new Set<string>();
  for (const [key, text] of parts) {
    if (key === "v") continue;
    try {
      const next = withPart(state, key, text);
      checkPattern(next);
      state = next;
    } catch {
      // Naming only what looks like a key keeps a link from putting its own words in our mouth.
      damaged.add(/^(\w+\.)?[\w-]{1,16}$/.test(key) && key.length < 24 ? `“${key}”` : "a part");
    }
  }
  const recipe = state.params.size > 0 ? parse(sourceOf(state)) : null;
  if (recipe instanceof Recipe) {
    const kept = [...state.params].filter(([name, text]) => takes(paramNamed(recipe, name), text));
    if (kept.length < state.params.size) damaged.add("a parameter");
    state = { ...state, params: new Map(kept) };
    recipe.free();
  }
  const list = [...damaged].slice(0, 3).join(", ") + (damaged.size > 3 ? " and more" : "");
  return {
    state,
    problem: damaged.size ? `This link is damaged. It opened without ${list}.` : null,
  };
}
