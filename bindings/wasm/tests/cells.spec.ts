import { expect, test } from "@playwright/test";
import { catalog, Labels, Worley } from "worley";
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

test("with variety, the nearest point is that of the least power", () => {
  const cells = new Worley({ variety: 1, seed: 2 });
  const { positions, ids, weights, hasCell } = cells.points([-6, -6], [10, 10]);
  expect(hasCell).toContain(0);
  for (let step = 0; step < 50; step++) {
    const [x, y] = [(0.618 * step) % 4, (0.755 * step) % 4];
    const power = (weight, i) =>
      (positions[2 * i] - x) ** 2 + (positions[2 * i + 1] - y) ** 2 - weight;
    const powers = Array.from(weights, power);
    const nearest = powers.indexOf(Math.min(...powers));
    expect([cells.id(x, y), hasCell[nearest]]).toEqual([ids[nearest], 1]);
  }
});

test("a tile's polygons have neighbours that wrap", () => {
  const polygons = new Worley({ period: [5, 5], variety: 0.5 }).polygons([0, 0], [5, 5]);
  const around = (index) => [...polygons.neighbors(index)].map((point) => polygons.wrapped[point]);
  for (let index = 0; index < polygons.length; index++) {
    for (const other of around(index)) expect(around(other)).toContain(index);
  }
});

test("a density may be a number, a map or a function", () => {
  const grid = { size: [16, 16], step: 0.25 };
  const expected = new Worley({ density: 5 }).fill(grid);
  expect(expected).not.toEqual(new Worley().fill(grid));
  const box = { size: [2, 1], min: [0, 0], max: [8, 8] };
  for (const options of [
    { density: { values: [0.5, 0.5], ...box }, densityRange: [1, 9] },
    { density: () => 5 },
    { density: () => 2, densityRange: [1, 5] },
  ]) {
    const cells = new Worley(options);
    expect(cells.fill(grid)).toEqual(expected);
    expect([cells.f1(0.125, 0.125), cells.id(0.125, 0.125)]).toEqual([
      expected[0],
      cells.ids(grid)[0],
    ]);
  }

  // A function may use the engine itself.
  const other = new Worley();
  const right = (x, y) => (x < 4 ? 1 : 20 + 0 * other.f1(x, y));
  for (const density of [right, { values: [1, 1, 1, 1, 20, 20, 20, 20], ...box, size: [8, 1] }]) {
    const cells = new Worley({ density });
    expect(cells.points([0, 0], [3, 8]).ids).toHaveLength(24);
    expect(cells.points([5, 0], [8, 8]).ids.length / 24).toBeCloseTo(20, -0.5);
  }
});

test("what a density throws reaches the caller, and spares other patterns", () => {
  const cells = new Worley({
    density: () => {
      throw new Error("from the function");
    },
  });
  expect(() => cells.f1(1, 2)).toThrow("from the function");
  expect(() => cells.fill({ size: [2, 2], step: 1 })).toThrow("from the function");
  expect(new Worley({ density: () => 1 }).f1(1, 2)).toBe(new Worley().f1(1, 2));
});

test("slopes are differences, and ids and slopes are the command line's", () => {
  const cells = new Worley({ variety: 0.5, warp: 0.25 });
  const [x, y, step] = [1.3, 2.6, 1 / 1024];
  const edge = (dx, dy) => cells.value("edge", x + dx, y + dy) / (2 * step);
  const [along, down] = cells.slope("edge", x, y);
  expect(along).toBeCloseTo(edge(step, 0) - edge(-step, 0), 2);
  expect(down).toBeCloseTo(edge(0, step) - edge(0, -step), 2);

  const grid = { size: [32, 32], step: 0.25 };
  const command = (words) =>
    contents(native(`noise --size 32 --variety 0.5 --warp 0.25 ${words}`, "a.npy"));
  const [value, , slope] = cells.withSlopes(grid, "edge");
  expect(value).toEqual(cells.fill(grid, "edge"));
  expect(sameBytes(slope.slice().buffer, command("--value edge --slope y"))).toBe(true);
  for (const which of catalog.identities) {
    expect(sameBytes(cells.ids(grid, which).buffer, command(`--value ${which}`)), which).toBe(true);
  }
});
