// The pinned hashes of the Rust tests, on WebAssembly. Those tests say how each is made.

import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { Recipe, Worley } from "worley";

const read = (path) => readFileSync(new URL(`../../../crates/${path}`, import.meta.url), "utf8");
const pins = (folder) => read(`${folder}/pinned.txt`).trim().split(/\r?\n/);

/** 64-bit FNV-1a. */
function hash(arrays) {
  let sum = 0xcbf29ce484222325n;
  for (const array of arrays) {
    for (const byte of new Uint8Array(array.buffer)) {
      sum = BigInt.asUintN(64, (sum ^ BigInt(byte)) * 0x100000001b3n);
    }
  }
  return sum.toString(16).padStart(16, "0");
}

test("the engine's values have their pinned bits", () => {
  const pinned = pins("worley/tests/engine");
  const found = pinned.map((line) => {
    const request = line.split(" ").slice(1);
    const [dimensions, value, ...settings] = request;
    const options = Object.fromEntries(settings.map((word) => word.split("=")));
    const cells = new Worley({ ...options, period: options.period?.split(",").map(Number) });
    const size = [24, 12, 2, 1].slice(0, dimensions);
    const grids = [
      { size, step: 0.0625, origin: [-0.75, -0.25, 0.3, 0.6].slice(0, dimensions) },
      { size, step: 0.37, origin: [1e9, -12345.5, 77, -1e6].slice(0, dimensions) },
    ];
    const values = grids.map((grid) =>
      value === "id" ? cells.ids(grid) : cells.fill(grid, value),
    );
    return [hash(values), ...request].join(" ");
  });
  expect(found).toEqual(pinned);
});

test("looks and stored recipes have their pinned bits", () => {
  const folder = "worley-recipe/tests/recipe";
  const found = pins(folder).map((line) => {
    const [name, , , ...settings] = line.split(" ");
    const isStored = name.endsWith(".worley");
    const recipe = isStored ? new Recipe(read(`${folder}/stored/${name}`)) : Recipe.look(name);
    recipe.setSeed(7).setPhase(0.25);
    for (const setting of settings) recipe.set(...setting.split("="));
    const at = (size) =>
      hash(recipe.about.outputs.map((output) => recipe.render(output.name, size)));
    return [name, at([96, 64]), at([16, 12, 8]), ...settings].join(" ");
  });
  expect(found).toEqual(pins(folder));
});
