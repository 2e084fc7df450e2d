import { expect, test } from "@playwright/test";
import { Labels, Worley } from "worley";
import { native, sameBytes } from "./native.ts";

/** The numbers of a .npy file. */
const contents = (file) => file.subarray(10 + file.readUInt16LE(8));

test("labels are the command line's, and number the listed points", () => {
  for (const [period, flag] of [
    [[], ""],
    [[4, 4], " --tile"],
  ]) {
    const cells = new Worley({ layout: "poisson", seed: 3, period });
    const [grid, labels] = [{ size: [32, 32], step: 1 / 8 }, cells.labels([0, 0], [4, 4])];
    const found = labels.fill(grid);
    const words = `noise --value label --size 32 --cells 4 --layout poisson --seed 3${flag}`;
    expect(sameBytes(found.buffer, contents(native(words, "labels.npy")))).toBe(true);

    const { ids } = cells.points([0, 0], [4, 4], { outer: true });
    expect(found.map((label) => ids[label])).toEqual(cells.ids(grid));
    const points = [1 / 16, 1 / 16, Number.NaN, 0];
    expect([...labels.fill({ points, dimensions: 2 })]).toEqual([found[0], Labels.NONE]);
  }
});

test("polygons fill a tile, and each side lies on the border with its neighbour", () => {
  const cells = new Worley({ seed: 5, period: [6, 6] });
  const polygons = cells.polygons([0, 0], [6, 6]);
  expect(polygons).toHaveLength(36);
  const { positions, ids } = polygons.points;
  expect(ids.subarray(0, 36)).toEqual(cells.points([0, 0], [6, 6]).ids);

  let area = 0;
  for (const [index, corners] of [...polygons].entries()) {
    for (const [side, neighbor] of polygons.neighbors(index).entries()) {
      const [[x, y], [u, v]] = [corners[side], corners[(side + 1) % corners.length]];
      area += (x * v - y * u) / 2;
      const middle = [(x + u) / 2, (y + v) / 2];
      for (const point of [index, neighbor]) {
        const offset = middle.map((at, axis) => at - positions[2 * point + axis]);
        expect(Math.hypot(...offset)).toBeCloseTo(cells.f1(...middle), 5);
      }
    }
  }
  expect(area).toBeCloseTo(36, 9);
});
