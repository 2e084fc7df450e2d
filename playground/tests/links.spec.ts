import { deflateSync } from "node:zlib";
import { expect } from "@playwright/test";
import { catalog } from "worley";
import { decode, encode } from "../src/state/link.ts";
import { checkPattern } from "../src/state/pattern.ts";
import { INITIAL } from "../src/state/state.ts";
import { ADDRESS, control, drawn, open, PEBBLES, test } from "./page.ts";

/** Every field of version 1, and none with its default. */
const FIRST = {
  view: "noise",
  playing: false,
  phase: 0.25,
  look: "mud",
  recipe: "// é🦒\nparam __proto__ = 0 in -1..1\nparam tint = #fff\nout a = 1",
  params: new Map([
    ["__proto__", "-0.5"],
    ["tint", "#00ff7f"],
  ]),
  seed: 4294967295,
  preview: "solid",
  map: "height",
  mesh: "knot",
  lamp: [0.1, -0.2],
  tile: [0.25, 0.75, 2],
  orbit: [0.5, -0.1, 0.5],
  value: "f1*f2",
  options: new Map([
    ["metric", "minkowski:2.5"],
    ["warp-octaves", "3"],
  ]),
  animate: true,
  tiling: true,
  period: 7,
  slice: true,
  z: -1e-7,
  invert: true,
  lattice: true,
  points: false,
  probe: false,
  field: [-1999000000.5, 3, 0.5],
};

/** `FIRST`, as version 1 wrote it. Links that are out in the world must go on opening. */
const VERSION_1 =
  "v=1&set.__proto__=-0.5&set.tint=%2300ff7f&noise.metric=minkowski%3A2.5&noise.warp-octaves=3&view=noise&playing=false&phase=0.25&look=mud&seed=4294967295&preview=solid&map=height&mesh=knot&lamp=0.1,-0.2&tile=0.25,0.75,2&orbit=0.5,-0.1,0.5&value=f1*f2&animate=true&tiling=true&period=7&slice=true&z=-1e-7&invert=true&lattice=true&points=false&probe=false&field=-1999000000.5,3,0.5&recipe=eNrT11c4vPLD_GWTuAoSixJzFeLjC4ryS_Lj4xVsFQwUMvMUdA319AyhkiWZeSVAceW0tDSu_NIShUQgxxAAH9wVqQ";

const ADDED = { endless: true, slope: "y", density: 12.5 };
/** Likewise for what version 2 added. */
const VERSION_2 =
  "v=2&noise.variety=0.5&endless=true&tile=-3.5,20,1&value=crack&slope=y&density=12.5";

const packed = (text) => deflateSync(text).toString("base64url");

test("a link holds the whole state", () => {
  const full = { ...FIRST, ...ADDED };
  expect(Object.keys(full).sort()).toEqual(Object.keys(INITIAL).sort());
  expect(decode(VERSION_1)).toEqual({
    state: { ...FIRST, endless: false, slope: "", density: 1 },
    problem: null,
  });
  const options = new Map([["variety", "0.5"]]);
  expect(decode(VERSION_2)).toEqual({
    state: { ...INITIAL, ...ADDED, options, tile: [-3.5, 20, 1], value: "crack" },
    problem: null,
  });
  for (const state of [full, INITIAL, { ...INITIAL, recipe: "", phase: 1e-100 }]) {
    expect(decode(encode(state))).toEqual({ state, problem: null });
  }
});

test("what a stored link leaves out keeps its meaning", () => {
  const spelled =
    "v=1&view=looks&playing=true&phase=0&look=caustics&seed=0&preview=flat&mesh=sphere&lamp=-0.48,0.6&tile=0.5,0.5,1&orbit=0.08,0.06,1&value=f1&animate=false&tiling=false&period=4&slice=false&z=0.5&invert=false&lattice=false&points=true&probe=true&field=4,4,8";
  expect(decode(spelled)).toEqual({ state: decode("v=1").state, problem: null });
  expect(decode("v=1").state.map).toBe("");
});

test("damage is reported, and the rest of the link is kept", () => {
  const recipe = packed(PEBBLES);
  for (const part of [
    `recipe=${recipe.slice(0, -9)}`,
    `recipe=${deflateSync(PEBBLES, { level: 0 }).fill("x", 20, 21).toString("base64url")}`,
    `recipe=${packed(Buffer.alloc(90e6))}`,
    `recipe=${packed(Buffer.from([0xff]))}`,
    "recipe=",
    "look=nothing",
    "period=0",
    "z=NaN",
    "field=1,2",
    "constructor=1",
    "set.a=1;b",
    "set.absent=1",
    "look=mud&set.plates=1000",
    "noise.jitter=7",
    "noise.metric=minkowski:0",
    "noise.metric=manhattan&value=edge",
    "noise.layout=spaced&density=9",
  ]) {
    const { state, problem } = decode(`v=1&seed=5&${part}`);
    expect([problem, state.seed, state.recipe], part.slice(0, 40)).toEqual([
      expect.stringContaining("damaged"),
      5,
      null,
    ]);
  }
  expect(decode("v=3&seed=5")).toEqual({
    state: INITIAL,
    problem: expect.stringContaining("newer"),
  });
  expect(decode("seed=5").problem).toContain("damaged");
  expect(decode("v=1&".repeat(1e6)).problem).toContain("too long");
});

// For a longer run: WORLEY_FUZZ=50000 npx playwright test --grep mangled --timeout 0
test("mangled links decode to states that work, and that survive another link", () => {
  let seed = 1;
  const below = (count) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return Math.floor((seed / 2 ** 32) * count);
  };
  const pick = (list) => list[below(list.length)];
  const keys = [
    ...Object.keys(INITIAL),
    ...catalog.options.map(({ name }) => `noise.${name}`),
    "set.a",
    "v",
    "__proto__",
  ];
  const words = [
    ..."&=%,.-+e#09\0\ud800",
    ...[
      "",
      "-0",
      "1",
      "4",
      "12",
      "64",
      "1e9",
      "1e99",
      "1e-99",
      "0.99999999",
      "NaN",
      "true",
      "%ff",
      "<b>",
    ],
    ...[
      "edge",
      "round",
      "crack",
      "poisson",
      "spaced",
      "chebyshev",
      "minkowski:1",
      "minkowski:2",
      "minkowski:99999",
    ],
    ...[
      "1,1",
      "0.679,0.679",
      "0,0,0",
      "-0,-1e-9,1",
      "1e10,-1e10,1e10",
      packed("a\r\nb\r"),
      packed("\ufeff"),
    ],
  ];
  const mutations = [
    (text) => `${text}&${pick(keys)}=${pick(words)}`,
    (text, at) => text.slice(0, at) + pick(words) + text.slice(at + below(4)),
    (text, at) => text.slice(0, at) + String.fromCharCode(45 + below(78)) + text.slice(at + 1),
    (text, at) => text.slice(0, at) + text.slice(below(text.length)),
  ];
  const plain = (state) =>
    JSON.stringify(state, (_, value) => (value instanceof Map ? [...value] : value));
  const starts = [
    VERSION_1,
    VERSION_2,
    "v=1",
    encode({ ...INITIAL, recipe: PEBBLES, tiling: true, period: 64 }),
  ];
  const seen = { whole: 0, damaged: 0 };
  for (let round = 0; round < Number(process.env.WORLEY_FUZZ ?? 3000); round++) {
    let text = pick(starts);
    for (let count = below(1 + below(8)); count >= 0; count--)
      text = pick(mutations)(text, below(text.length));
    const { state, problem } = decode(text);
    seen[problem === null ? "whole" : "damaged"]++;
    checkPattern(state);
    const again = decode(encode(state));
    // `expect` is slow, so it is called only to report.
    if (again.problem !== null || plain(again.state) !== plain(state)) {
      expect(again, text).toEqual({ state, problem: null });
    }
  }
  expect(Math.min(seen.whole, seen.damaged)).toBeGreaterThan(20);
});

test("a link's text is shown as text, and a damaged link opens", async ({ page }) => {
  const markup = "<img src=x onerror=alert(1)>";
  const recipe = `// ${markup}\n\nparam a = 1 in 0..1 // */ ${markup} \\\nout color = rgb(a)`;
  await open(page, `${encode({ ...INITIAL, recipe })}&${encodeURIComponent(markup)}=1`);
  await expect(page.locator("hgroup p")).toHaveText(markup);
  await expect(page.getByRole("alert")).toHaveText(
    "This link is damaged. It opened without a part.",
  );
  await expect(page.locator("img[src=x]")).toHaveCount(0);
});

test("a link is heavy by what its functions expand to", async ({ page }) => {
  const recipe = `fn one(n) = cells(p, count: 4, seed: n).f1
    fn three(n) = one(n) + one(n + 1) + one(n + 2)
    out a = three(0) + three(3) + three(6)`;
  await page.goto(`${ADDRESS}#${encode({ ...INITIAL, recipe })}`);
  await expect(page.getByText("A heavy link")).toBeVisible();
});

test("a heavy link is drawn in a worker, and the page goes on working", async ({ page }) => {
  const layers = [0, 1, 2, 3, 4].map(
    (seed) => `cells(p, count: 4, octaves: 6, points: 8, seed: ${seed}).round`,
  );
  await page.goto(`${ADDRESS}#${encode({ ...INITIAL, recipe: `out a = ${layers.join(" + ")}` })}`);
  await expect(page.getByText("A heavy link")).toBeVisible();
  await control(page, "radio", "Noise").check();
  await expect(page.getByText("A heavy link")).toHaveCount(0);
  await drawn(page);
});
