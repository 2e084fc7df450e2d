import { expect } from "@playwright/test";
import { PNG } from "pngjs";
import { Recipe } from "worley";
import { encode } from "../src/state/link.ts";
import { INITIAL } from "../src/state/state.ts";
import { control, difference, drop, open, picture, test } from "./page.ts";

/** Red where z is past the tile's middle, which only a 3D look can be. */
const HALVES = "out color = p.z > 0.5 ? #f00 : #00f";
const CORNERS = [
  [10, 10, 10],
  [30, 10, 10],
  [20, 30, 10],
  [20, 17, 30],
];
const FACES = [
  [0, 2, 1],
  [0, 1, 3],
  [1, 2, 3],
  [2, 0, 3],
];

const OBJ = `\ufeff${[
  ...CORNERS.map((corner) => `v ${corner.join(" ")}`),
  "mtllib absent.mtl",
  ...FACES.map((face) => `f ${face.map((index) => index + 1).join(" ")}`),
].join("\r\n")}`;

function stl(count = FACES.length) {
  const facets = FACES.map((face) => {
    const numbers = new Float32Array([0, 0, 0, ...face.flatMap((index) => CORNERS[index])]);
    return Buffer.concat([Buffer.from(numbers.buffer), Buffer.alloc(2)]);
  });
  return Buffer.concat([Buffer.alloc(80), Buffer.from(new Uint32Array([count]).buffer), ...facets]);
}

async function pixels(page) {
  const { data } = PNG.sync.read(await picture(page));
  const count = (channel) => data.filter((level, at) => at % 4 === channel && level > 100).length;
  return { red: count(0), blue: count(2), covered: count(3) };
}

const openSolid = (page) =>
  open(page, encode({ ...INITIAL, recipe: HALVES, preview: "solid", orbit: [0.25, 0, 1] }));

test("a look is solid on a built-in mesh, and on dropped ones", async ({ page }) => {
  await openSolid(page);
  const sphere = await pixels(page);
  expect(Math.min(sphere.red, sphere.blue)).toBeGreaterThan(sphere.covered / 5);
  const menu = control(page, "combobox", "Mesh");

  await drop(page, "pyramid.OBJ", OBJ);
  await expect(menu).toContainText("pyramid.OBJ");
  const pyramid = await picture(page);
  const { covered } = await pixels(page);
  expect(covered).toBeGreaterThan(sphere.covered / 10);
  expect(covered).toBeLessThan(sphere.covered / 2);

  await drop(page, "pyramid.stl", stl());
  await expect(menu).toContainText("pyramid.stl");
  expect(difference(await picture(page), pyramid)).toBeLessThan(0.5);
  await expect(page).toHaveURL(/mesh=file/);
  await page.reload();
  await expect(menu).toContainText("pyramid.stl");
  expect(difference(await picture(page), pyramid)).toBeLessThan(0.5);

  await drop(
    page,
    "cube.glb",
    Recipe.look("mud").material({ size: 4, target: "gltf" })["material.glb"],
  );
  await expect(menu).toContainText("cube.glb");
  expect((await pixels(page)).covered).toBeGreaterThan(sphere.covered / 2);
});

test("a damaged mesh gives a message, and the picture stays", async ({ page }) => {
  await openSolid(page);
  const before = await picture(page);
  const outside = {
    asset: { version: "2.0" },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    accessors: [{ bufferView: 0, componentType: 5126, count: 3, type: "VEC3" }],
    bufferViews: [{ buffer: 0, byteLength: 36 }],
    buffers: [{ uri: "beside.bin", byteLength: 36 }],
  };
  for (const [name, contents, cause] of [
    ["a.obj", "hello", "no triangles"],
    ["b.obj", "v 0 0 0\nv 1 0 0\nf 1 2 9", "corners are missing"],
    ["c.stl", stl(4e9), "damaged"],
    ["d.glb", "glTF\x02\0\0\0", "damaged"],
    ["e.glb", JSON.stringify(outside), "another file"],
    ["<b>f.fbx", "", "not an OBJ"],
  ]) {
    await drop(page, name, contents);
    await expect(page.getByRole("alert")).toContainText(`${name} can't be opened`);
    await expect(page.getByRole("alert")).toContainText(cause);
  }
  expect(difference(await picture(page), before)).toBe(0);
});
