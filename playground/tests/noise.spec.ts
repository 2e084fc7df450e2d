import { expect } from "@playwright/test";
import { catalog, Worley } from "worley";
import { native } from "../../bindings/wasm/tests/native.ts";
import { densityOptions } from "../src/state/density.ts";
import { INITIAL } from "../src/state/state.ts";
import { control, difference, open, picture, SIDE, test } from "./page.ts";

// The canvas is anti-aliased and the command is not, which is what the tolerances are for.
const noise = (words) => native(`noise --size ${SIDE} ${words}`);

test("the canvas is the native engine's pattern, near and far", async ({ page }) => {
  for (const [parts, words, tolerance = 1.2] of [
    [
      "noise.seed=4000000000&field=-1999000000,1000000004.5,8",
      "--seed 4000000000 --origin=-1999000004,1000000000.5",
    ],
    [
      "value=edge&noise.layout=hex&noise.warp=0.4&invert=true",
      "--value edge --layout hex --warp 0.4 --invert",
    ],
    [
      "value=id&slice=true&z=-2.25&animate=true&phase=0.3",
      "--value id --origin 0,0,-2.25 --phase 0.3",
      2.5,
    ],
    [
      "tiling=true&period=8&noise.octaves=2&noise.metric=minkowski:3",
      "--tile --octaves 2 --metric minkowski:3",
    ],
    ["value=crack&noise.variety=0.8", "--value crack --variety 0.8", 6],
    ["slope=x", "--slope x", 4],
  ]) {
    await open(page, `view=noise&${parts}`);
    expect(difference(await picture(page), noise(words)), parts).toBeLessThan(tolerance);
  }
});

test("the engine draws spaced points and a density", async ({ page }) => {
  await open(page, "view=noise&noise.layout=spaced&slope=y");
  expect(difference(await picture(page), noise("--layout spaced --slope y --bits 8"))).toBe(0);
  await expect(control(page, "slider", "Density")).toBeDisabled();

  await open(page, "view=noise&value=id&density=20");
  const file = new Worley(densityOptions({ ...INITIAL, density: 20 })).image({
    size: SIDE,
    value: "id",
  });
  expect(difference(await picture(page), Buffer.from(file))).toBe(0);
  await expect(control(page, "slider", "Points")).toBeDisabled();
});

test("dragging pans, scrolling zooms, and the probe reads the pattern", async ({ page }) => {
  await open(page, "view=noise");
  const { x, y } = await page.getByRole("application").boundingBox();
  await page.mouse.move(x + 150, y + 150);
  await expect(page.getByLabel("Values under the cursor")).toContainText(
    new Worley().f1(5, 5).toFixed(4),
  );
  await page.mouse.down();
  await page.mouse.move(x + 120, y + 90);
  await page.mouse.up();
  expect(difference(await picture(page), noise("--origin 1,2"))).toBeLessThan(0.7);

  await page.getByRole("application").press("+");
  await expect(page).toHaveURL(/field=5,6,6\.4$/);
  await page.mouse.move(x + 120, y + 120);
  await page.mouse.wheel(0, 300);
  await expect(page).toHaveURL(/field=5,6,10\./);
});

test("every option has a labelled control, disabled where it does not apply", async ({ page }) => {
  await open(page, "view=noise");
  for (const { name } of catalog.options) {
    const label = new RegExp(`^${name.replace("-", " ")}$`, "i");
    await expect(page.locator("input, select").and(page.getByLabel(label))).toHaveCount(1);
  }
  await expect(control(page, "slider", "Gain")).toBeDisabled();
  await control(page, "slider", "Octaves").press("ArrowRight");
  await expect(control(page, "slider", "Gain")).toBeEnabled();
  await control(page, "combobox", "Metric").selectOption("manhattan");
  await expect(control(page, "radio", "Edge")).toBeDisabled();

  await page.setViewportSize({ width: 320, height: 640 });
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(320);
  const nameless = /- (button|slider|spinbutton|combobox|checkbox|radio|textbox)\b(?! ")/;
  expect(await page.locator("body").ariaSnapshot()).not.toMatch(nameless);
});
