// What is drawn over the noise: the lattice, the dots and the probe.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { PNG } from "pngjs";
import { Worley } from "worley";
import { native, scratch } from "../../bindings/wasm/tests/native.ts";
import { control, drawn, open, SIDE, test } from "./page.ts";

/** The overlay's pixels, and its colour at a place in cells, when it shows 0 to `span`. */
async function overlay(page, span) {
  await drawn(page);
  const url = await page.locator(".picture > canvas").evaluate((canvas) => canvas.toDataURL());
  const { data } = PNG.sync.read(Buffer.from(url.split(",")[1], "base64"));
  const at = (x, y) => {
    const [column, row] = [x, y].map((cells) => Math.floor((cells * SIDE) / span));
    return [...data.subarray(4 * (row * SIDE + column)).subarray(0, 4)];
  };
  return { data, at };
}

async function pointAt(page, x, y) {
  const stage = await page.getByRole("application").boundingBox();
  await page.mouse.move(stage.x + x, stage.y + y);
}

test("the probe's position gives its values to `noise --at`", async ({ page }) => {
  for (const [parts, expected, words] of [
    ["field=4,4,8", /^5\.03, 2\.57$/, ""],
    ["field=-7,1000000,0.3&slice=true&z=0.123456", /^-6\.961, 999999\.946, 0\.123456$/, ""],
    ["animate=true&phase=0.3217", /^5\.03, 2\.57$/, " --phase 0.3217"],
  ]) {
    await open(page, `view=noise&${parts}`);
    await pointAt(page, 151, 77);
    const readings = page.getByLabel("Values under the cursor").locator("dd");
    await expect(readings.first()).toHaveText(expected);
    const [at, ...values] = await readings.allTextContents();
    writeFileSync(join(scratch(), "at.csv"), `${at}\n`);
    for (const [index, value] of ["f1", "f2", "edge"].entries()) {
      const row = native(`noise --at at.csv --value ${value}${words}`, "values.csv").toString();
      expect(Number(row.split(",").at(-1)).toFixed(4), parts).toBe(values[index]);
    }
  }
});

test("the hex lattice has a dot in the middle of each cell", async ({ page }) => {
  for (const [parts, period] of [
    ["", []],
    ["tiling=true&period=5", [5, 5]],
  ]) {
    const shown = "noise.layout=hex&noise.jitter=0&lattice=true&probe=false&field=2,2,4";
    await open(page, `view=noise&${shown}&${parts}`);
    const { at } = await overlay(page, 4);
    const { positions } = new Worley({ layout: "hex", jitter: 0, period }).points([1, 0], [3, 4]);
    expect(positions).toHaveLength(16);
    for (let index = 0; index < positions.length; index += 2) {
      const [x, y] = positions.subarray(index);
      const isInked = [-0.5, -0.25, 0, 0.25, 0.5].map((dx) => at(x + dx, y)[3] > 0);
      expect(isInked, `${x}, ${y}`).toEqual([true, false, true, false, true]);
    }
  }
});

test("a weight is a ring, and a point with no cell is hollow", async ({ page }) => {
  await open(page, "view=noise&noise.variety=1&probe=false&field=2,2,4");
  const { at } = await overlay(page, 4);
  const { positions, weights, hasCell } = new Worley({ variety: 1 }).points([0.1, 0.1], [3.9, 3.9]);
  const place = (index) => positions.subarray(2 * index, 2 * index + 2);
  expect(new Set(hasCell).size).toBe(2);
  expect(hasCell.map((_, index) => at(...place(index))[3] === 255)).toEqual(hasCell);

  const heaviest = weights.indexOf(Math.max(...weights));
  const [[x, y], radius] = [place(heaviest), Math.sqrt(weights[heaviest])];
  const towardsMiddle = Math.atan2(2 - y, 2 - x);
  const [dx, dy] = [Math.cos(towardsMiddle), Math.sin(towardsMiddle)];
  expect(at(x + radius * dx, y + radius * dy)[3]).toBeGreaterThan(0);
});

test("a warp takes away the tile's lines with the lattice", async ({ page }) => {
  await open(page, "view=noise&tiling=true&lattice=true&probe=false");
  expect((await overlay(page, 8)).data.some(Boolean)).toBe(true);
  await control(page, "slider", "Warp").press("End");
  expect((await overlay(page, 8)).data.some(Boolean)).toBe(false);
});

test("the probe names its contours, and points to what it measures", async ({ page }) => {
  await page.addInitScript(() => {
    const { fillText } = CanvasRenderingContext2D.prototype;
    window.labels = new Set();
    CanvasRenderingContext2D.prototype.fillText = function (text, ...rest) {
      window.labels.add(text);
      fillText.call(this, text, ...rest);
    };
  });
  await open(page, "view=noise&points=false&field=1.5,1.5,3");
  await expect
    .poll(() => page.evaluate("[...labels].sort()"))
    .toEqual(["border", "same F1", "same F2"]);

  const { positions } = new Worley().points([0, 0], [3, 3]);
  const [first, second] = Array.from({ length: 9 }, (_, i) => positions.subarray(2 * i, 2 * i + 2))
    .map(([x, y]) => [x - 1.5, y - 1.5])
    .sort((a, b) => Math.hypot(...a) - Math.hypot(...b));
  // Here the nearest border is the one between those two.
  const apart = [second[0] - first[0], second[1] - first[1]];
  const border = apart.map(
    (x) => (x * new Worley().value("edge", 1.5, 1.5)) / Math.hypot(...apart),
  );
  const { at } = await overlay(page, 3);
  for (const [[x, y], color] of [
    [first, [255, 194, 71]],
    [second, [76, 201, 255]],
    [border, [255, 93, 143]],
  ]) {
    const along = Array.from({ length: 20 }, (_, i) => 0.3 + i / 50);
    const inked = along.filter((t) =>
      color.every((level, channel) => Math.abs(at(1.5 + t * x, 1.5 + t * y)[channel] - level) < 40),
    );
    expect(inked.length, `${color}`).toBeGreaterThan(2);
  }
});
