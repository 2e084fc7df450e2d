// Other files, images and transparency.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { PNG } from "pngjs";
import { Recipe, RecipeError } from "worley";
import { native, sameBytes, scratch } from "./native.ts";
import { pngOf, RAIN, SHAPES, sidewaysPngOf, wall } from "./samples.ts";

const VIEWER = `param photo = image
param bumps = image(data)
param count = 1 in 0..9
out color = sample(photo, p)
out raw = sample(bumps, p)`;

function mistakeIn(source, files?) {
  try {
    new Recipe(source, { files });
  } catch (error) {
    expect(error).toBeInstanceOf(RecipeError);
    return error;
  }
  throw new Error("it has no mistake");
}

test("a recipe of several files and a photo has the command line's bits", () => {
  const inputs = { "rain.worley": RAIN, "shapes.worley": SHAPES, "wall.png": pngOf(wall()) };
  for (const [name, contents] of Object.entries(inputs))
    writeFileSync(join(scratch(), name), contents);
  const files = { "shapes.worley": SHAPES, "unread.worley": "(" };
  const rain = new Recipe(RAIN, { files }).setPhase(0.3);
  expect(rain.files).toEqual({ "shapes.worley": SHAPES });
  expect(rain.about.functions).toMatchObject([{ name: "ring", usage: "ring(d, age)" }]);

  const floats = (output, size) => rain.image({ size, output, format: "npy" });
  const words = "render rain.worley --phase 0.3";
  expect(sameBytes(floats("color", 48), native(`${words} --size 48 --output color`, "a.npy"))).toBe(
    true,
  );
  const volume = native(`${words} --size 16x16x16 --output height`, "a.npy");
  expect(sameBytes(floats("height", [16, 16, 16]), volume)).toBe(true);

  const expected = native(`${words} --size 48 --output color --set photo=wall.png`, "a.npy");
  const bytes = inputs["wall.png"];
  for (const photo of [wall(), bytes, Uint8Array.from(bytes).buffer, sidewaysPngOf(wall())]) {
    rain.set("photo", { width: 1, height: 1, data: Float32Array.of(0) }).set("photo", photo);
    expect(sameBytes(floats("color", 48), expected)).toBe(true);
  }
});

test("a recipe reads only the files that it is given, and a mistake names its file", () => {
  const source = '// 🦒\nuse "lib/a.worley"\nout v = twice(p.x)';
  expect(mistakeIn(source)).toMatchObject({
    file: null,
    line: 2,
    problem: expect.stringContaining("`files`"),
  });

  const asked = [];
  const texts = {
    "lib/a.worley": 'use "b.worley"\nfn twice(x) = 2 * x',
    "lib/b.worley": "\n\nfn b(x) = y",
  };
  const error = mistakeIn(source, (path) => asked.push(path) && texts[path]);
  expect(asked).toEqual(["lib/a.worley", "lib/b.worley"]);
  expect(error).toMatchObject({ file: "lib/b.worley", line: 3, column: 11 });
  expect(error.message).toMatch(/^lib\/b.worley, line 3/);
  expect(source.slice(error.from, error.to)).toBe('"lib/a.worley"');

  const refuse = () => {
    throw new Error("not yours");
  };
  expect(mistakeIn(source, refuse).problem).toBe("cannot read lib/a.worley: not yours");
  expect(mistakeIn(source, async () => "").problem).toContain("must give a string");
  expect(() => new Recipe(source, { files: new Map() })).toThrow("files:");
});

test("integers are sRGB for a colour and raw for data, and floats are as given", () => {
  const viewer = new Recipe(VIEWER);
  const read = (data) => {
    viewer.set("photo", { width: 1, height: 1, data }).set("bumps", { width: 1, height: 1, data });
    return [viewer.render("color", [1, 1]), viewer.render("raw", [1, 1])].map((values) =>
      [...values].map((value) => Number(value.toFixed(3))),
    );
  };
  const grey = [0.133, 0.133, 0.133];
  expect(read(Uint8Array.of(102))).toEqual([grey, [0.4, 0.4, 0.4, 1]]);
  expect(read(Uint16Array.of(26214, 13107))).toEqual([grey, [0.4, 0.4, 0.4, 0.2]]);
  expect(read(Float64Array.of(0.4, -1, 5))).toEqual([
    [0.4, -1, 5],
    [0.4, -1, 5, 1],
  ]);
});

test("recipes share an image, which outlasts its handle", () => {
  const first = new Recipe(VIEWER).set("photo", wall());
  const image = first.getImage("photo");
  expect(image).toMatchObject({ width: 24, height: 16, isData: false });
  const second = new Recipe(VIEWER).set("photo", image);
  expect(() => second.set("bumps", image)).toThrow("bumps: must be data, not colours");
  image.free();
  expect(second.render("color", [6, 4])).toEqual(first.render("color", [6, 4]));
});

test("a shader lists the textures that it reads, under the names in its text", () => {
  const shader = new Recipe(VIEWER).shader(2, ["raw"]);
  const [texture, ...others] = shader.textures("my");
  expect([texture.param, others]).toEqual(["bumps", []]);
  expect(shader.source("glsl", { prefix: "my" })).toContain(`sampler2D ${texture.name};`);
  expect(shader.source("wgsl", { prefix: "my" })).toContain(
    `@binding(${texture.binding}) var ${texture.name}:`,
  );
});

test("a bad image is refused by name, and the one before it stays", () => {
  const viewer = new Recipe(VIEWER).set("photo", wall());
  const before = viewer.render("color", [4, 4]);
  const pixel = { width: 1, height: 1 };
  for (const [value, message] of [
    ["wall.png", "bytes of a PNG"],
    [null, "bytes of a PNG"],
    [pngOf(wall()).subarray(0, 60), "damaged"],
    [Buffer.from("GIF89a"), "PNG, JPEG or EXR"],
    [{ ...wall(), width: 23 }, "23x16"],
    [{ ...wall(), width: 1.5 }, "whole"],
    [{ ...wall(), width: 1e5 }, "16384"],
    [{ ...wall(), colorSpace: "display-p3" }, "sRGB"],
    [{ ...pixel, data: [255] }, "not Array"],
    [{ ...pixel, data: Float32Array.of(Number.NaN) }, "NaN"],
  ]) {
    expect(() => viewer.set("photo", value)).toThrow(new RegExp(`^photo: .*${message}`));
  }
  expect(() => viewer.set("count", Uint8Array.of(1))).toThrow("count: must be a number");
  expect(() => viewer.set("foto", wall())).toThrow("`foto`");
  expect(() => viewer.getImage("count")).toThrow("count:");
  expect(viewer.render("color", [4, 4])).toEqual(before);
});

test("`set alpha` reaches files with the colour unchanged, and `out alpha` alone does not", () => {
  const pixels = (recipe) => [
    ...PNG.sync.read(Buffer.from(recipe.image({ size: 1, bits: 8 }))).data,
  ];
  const clear = new Recipe("out color = #336699; set alpha = 0.2");
  expect([clear.about.alphaOutput, pixels(clear)]).toEqual(["alpha", [0x33, 0x66, 0x99, 51]]);
  const opaque = new Recipe("out color = #336699; out alpha = 0.2");
  expect([opaque.about.alphaOutput, pixels(opaque)]).toEqual([null, [0x33, 0x66, 0x99, 255]]);
});
