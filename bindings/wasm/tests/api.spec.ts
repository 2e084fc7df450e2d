import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { catalog, Recipe, RecipeError, random, Worley } from "worley";
import { native, sameBytes, scratch, worley } from "./native.ts";

test("grids, lists and single points agree", () => {
  const cells = new Worley({ seed: 3, jitter: 0.8 });
  for (const dimensions of [2, 3, 4]) {
    const grid = {
      size: [5, 1],
      step: 0.25,
      origin: [-1, 2, 3, 4].slice(0, dimensions),
      start: [2, 0],
    };
    const positions = [0, 1, 2, 3, 4].map((i) =>
      [-1 + (i + 2.5) * 0.25, 2.125, 3, 4].slice(0, dimensions),
    );
    const list = { points: positions.flat(), dimensions };
    for (const value of catalog.values.filter((name) => !catalog.identities.includes(name))) {
      const single = positions.map((position) => cells.value(value, ...position));
      expect([...cells.fill(grid, value)]).toEqual(single);
      expect([...cells.fill(list, value, new Float32Array(5))]).toEqual(single);
    }
    expect([...cells.fill(grid)]).toEqual(positions.map((position) => cells.f1(...position)));
    expect([...cells.ids(list)]).toEqual(positions.map((position) => cells.id(...position)));
  }
});

test("F1 is the distance to the nearest listed point", () => {
  const cells = new Worley({ layout: "poisson", points: 2 });
  const { positions, ids } = cells.points([-4, -4], [5, 5]);
  const distances = [...ids].map((_, i) =>
    Math.hypot(positions[2 * i] - 0.5, positions[2 * i + 1] - 0.25),
  );
  const nearest = ids[distances.indexOf(Math.min(...distances))];
  expect(cells.f1(0.5, 0.25)).toBeCloseTo(Math.min(...distances), 6);
  expect(cells.id(0.5, 0.25)).toBe(nearest);
  expect(cells.value("random:2", 0.5, 0.25)).toBe(random(nearest, 2));
});

test("a recipe gives the same at points as on its tile", () => {
  const recipe = Recipe.look("mud").set("plates", 8);
  const points = [0.25, 0.25, 0.75, 0.25, 0.25, 0.75, 0.75, 0.75];
  expect(recipe.sample("color", { points, dimensions: 2 })).toEqual(recipe.render("color", [2, 2]));
});

test("an endless recipe does not repeat", () => {
  const mud = Recipe.look("mud");
  const heights = (x) => mud.sample("height", { points: [x, 0.25, x, 0.5], dimensions: 2 });
  const change = () => Math.hypot(...heights(1.25).map((height, i) => height - heights(0.25)[i]));
  expect(change()).toBeLessThan(0.001);
  mud.setEndless();
  expect(change()).toBeGreaterThan(0.01);
});

test("files and shaders are the command line's, byte for byte", () => {
  const mud = Recipe.look("mud").set("plates", 8).setSeed(2);
  const words = "mud --set plates=8 --seed 2";
  expect(sameBytes(mud.image({ size: [96, 64] }), native(`render ${words} --size 96x64`))).toBe(
    true,
  );

  worley(`material ${words} --size 48 --for gltf -o maps`);
  const files = Object.entries(mud.material({ name: "mud", size: 48, target: "gltf" }));
  expect(files.length).toBeGreaterThan(5);
  for (const [name, bytes] of files) {
    expect(sameBytes(bytes, readFileSync(join(scratch(), "maps", name))), name).toBe(true);
  }

  const cells = new Worley({ period: [4, 4, 4], warp: 0.3, warpOctaves: 2 });
  const volume = cells.image({ size: [16, 16, 16], cells: 4, value: "edge", format: "ktx2" });
  const flags = "--size 16x16x16 --cells 4 --tile --value edge --warp 0.3 --warp-octaves 2";
  expect(sameBytes(volume, native(`noise ${flags}`, "a.ktx2"))).toBe(true);

  expect(mud.shader(3).source("wgsl")).toBe(worley(`shader ${words} --dim 3 --lang wgsl`));
  expect(mud.shader(2, ["height"]).source()).toBe(worley(`shader ${words} --output height`));
  expect(Recipe.look("cloud-detail").shader().source()).toBe(worley("shader cloud-detail"));

  const film = Recipe.look("foam").image({ size: 8, frames: 2, fps: 10 });
  expect(sameBytes(film, native("render foam --size 8 --frames 2 --fps 10"))).toBe(true);
});

test("sheets, spheres and heightmaps are the command line's", () => {
  const mud = Recipe.look("mud");
  for (const [options, words] of [
    [{ seeds: [2, 7], sheet: [3, 2] }, "--seeds 2..7 --sheet 3x2"],
    [{ projection: "equirect" }, "--projection equirect"],
  ]) {
    const file = mud.image({ size: 16, ...options });
    expect(sameBytes(file, native(`render mud --size 16 ${words}`)), words).toBe(true);
  }
  const terrain = { size: 17, output: "height", format: "raw", edges: "shared", origin: [1, -2] };
  const words = "render mud --size 17 --output height --endless --edges shared --origin 1,-2";
  expect(sameBytes(mud.setEndless().image(terrain), native(words, "a.raw"))).toBe(true);
  const cracks = new Worley().image({ size: 17, edges: "shared", value: "edge", slope: "x" });
  expect(sameBytes(cracks, native("noise --size 17 --edges shared --value edge --slope x"))).toBe(
    true,
  );
});

test("a mistake in a recipe has its place, as JavaScript counts", () => {
  const source = "// 🦒\nout a = cels(p)";
  const error = (() => {
    try {
      return new Recipe(source);
    } catch (error) {
      return error;
    }
  })();
  expect(error).toBeInstanceOf(RecipeError);
  expect([error.line, source.slice(error.from, error.to)]).toEqual([2, "cels"]);
  expect(error.message).toContain("`cells`");
});

test("bad arguments are named, and leave the module working", () => {
  const [cells, mud] = [new Worley(), Recipe.look("mud")];
  const grid = { size: [2, 2], step: 1 };
  const before = cells.f1(1, 2);
  const fail = () => {
    throw new Error("from the callback");
  };
  for (const [call, message] of [
    [() => new Worley(42), "seed: 42"],
    [() => new Worley({ jitter: 3 }), "jitter: must be from 0 to 1"],
    [() => new Worley({ seed: -1 }), "seed:"],
    [() => new Worley({ jiter: 1 }), "jiter"],
    [() => new Worley({ period: 8 }), "period:"],
    [() => new Worley({ period: [1.5] }), "period:"],
    [() => new Worley({ metric: "manhattan" }).value("edge", 0, 0), "euclidean"],
    [() => new Worley({ density: 0 }), "density:"],
    [() => new Worley({ density: [1, 2] }), "density:"],
    [() => new Worley({ density: 2, layout: "hex" }), "density:"],
    [() => new Worley({ density: () => "2" }).f1(0, 0), "density:"],
    [() => new Worley({ densityRange: [1, 2] }), "densityRange:"],
    [() => new Worley({ layout: "spaced" }).f1(1, 2, 3, 4), "spaced"],
    [() => new Worley({ layout: "spaced" }).id(1, 2, 3, 4), "spaced"],
    [() => cells.slope("random", 0, 0), "slope"],
    [() => cells.ids(grid, "f1"), "crack"],
    [() => cells.value("offset:2", 0, 0), "axis"],
    [() => cells.value("f9", 0, 0), "value:"],
    [() => cells.value(1, 2, 3), "value:"],
    [() => cells.fill({ size: [-1, 2], step: 1 }), "size:"],
    [() => cells.fill({ size: [1e5, 1e5], step: 1 }), "size:"],
    [() => cells.fill({ size: 8, step: 1 }), "size"],
    [() => cells.fill({ ...grid, origin: [1] }), "origin:"],
    [() => cells.fill(grid, "f1", new Float32Array(3)), "4 samples"],
    [() => cells.fill(grid, "f1", new Float64Array(4)), "Float32Array"],
    [() => cells.fill({ points: [1, 2, 3], dimensions: 2 }), "points:"],
    [
      () =>
        cells.fill({
          points: [
            [1, 2],
            [3, 4],
          ],
          dimensions: 2,
        }),
      "points:",
    ],
    [() => cells.points([0, 0], [1e9, 1e9]), "box:"],
    [() => cells.labels([0, 0], [1, 1, 1]), "box:"],
    [() => cells.labels([0, 0], [1, 1]).fill(grid, new Float32Array(4)), "Uint32Array"],
    [() => cells.polygons([0, 0, 0], [1, 1, 1]), "box:"],
    [() => cells.polygons([0, 0], [1e4, 1e4]), "box:"],
    [() => cells.polygons([0, 0], [1, 1]).outline(1), "index:"],
    [() => new Worley({ warp: 1 }).polygons([0, 0], [1, 1]), "warp"],
    [() => mud.setEndless("no"), "endless:"],
    [() => cells.image({ size: 20000 }), "size:"],
    [() => cells.image({ cells: Number.NaN }), "cells:"],
    [() => Recipe.look("mudd"), "`mud`"],
    [() => mud.set("plates", 1000), "plates:"],
    [() => mud.setSeed(0.5), "seed:"],
    [() => mud.render("color", [1e5, 1e5]), "size:"],
    [() => mud.render("color", [4]), "dimensions"],
    [() => mud.image({ format: "jpg" }), "format:"],
    [() => mud.material({ target: "maya" }), "target:"],
    [() => mud.material({ fps: 10 }), '"fps"'],
    [() => mud.image({ antialias: 1.5 }), "antialias:"],
    [() => mud.image({ sheet: 4 }), "sheet:"],
    [() => mud.image({ size: 4096, seeds: [0, 15] }), "size:"],
    [() => mud.image({ tiles: "2" }), "tiles:"],
    [() => mud.image({ size: [4, -1] }), "size:"],
    [() => cells.image({ size: 2.5 }), "size:"],
    [() => cells.image({ size: 2, sise: 2 }), '"sise"'],
    [() => new Recipe("out height = p.x").image({ size: 2, onNote: fail }), "from the callback"],
    // To its end, this would take many minutes.
    [() => mud.image({ size: 8192, antialias: 8, onProgress: fail }), "from the callback"],
    [() => mud.shader().source("msl"), "language"],
  ]) {
    expect(call, String(call)).toThrow(message);
  }
  expect(cells.f1(1, 2)).toBe(before);
  expect(mud.set("plates", 3).render("height", [2, 2])).toHaveLength(4);
  expect(cells.f1(Number.NaN, 0)).toBeNaN();
  cells.free();
  expect(() => cells.f1(1, 2)).toThrow();
});
