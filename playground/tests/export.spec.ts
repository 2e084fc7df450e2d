import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "@playwright/test";
import { unzipSync } from "fflate";
import { sameBytes, scratch, WORLEY } from "../../bindings/wasm/tests/native.ts";
import { encode } from "../src/state/link.ts";
import { INITIAL } from "../src/state/state.ts";
import { control, open, PEBBLES, test } from "./page.ts";

async function openDialog(page, parts, size) {
  await open(page, parts);
  await control(page, "button", "Export").click();
  await control(page, "combobox", "Size").fill(size);
}

const code = (page) => control(page, "textbox", "Code to copy").inputValue();

/** Downloads the file, and runs the command that the page offers for it. */
async function bothWays(page) {
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    control(page, "button", "Download").click(),
  ]);
  const PATH = `${dirname(WORLEY)}:${process.env.PATH}`;
  execFileSync("sh", ["-c", await code(page)], { cwd: scratch(), env: { PATH } });
  return [download.suggestedFilename(), readFileSync(await download.path())];
}

const written = (...path) => readFileSync(join(scratch(), ...path));

test("noise downloads with the bytes that its command writes", async ({ page }) => {
  for (const [parts, size] of [
    ["value=f1*f2&field=-30.123,7,5.5&noise.jitter=0.7&invert=true", "96x64"],
    ["tiling=true&period=3&slice=true&z=0&animate=true&phase=0.4", "64x48"],
    ["value=id&tiling=true&invert=true", "16x16x4"],
  ]) {
    await openDialog(page, `view=noise&${parts}`, size);
    const [name, bytes] = await bothWays(page);
    expect(sameBytes(bytes, written(name)), await code(page)).toBe(true);
    await page.keyboard.press("Escape");
  }
});

test("a recipe downloads as an image and as a material, and its text stays text", async ({
  page,
}) => {
  const recipe = `// '; touch broken; ' $(touch broken) "\\ </textarea>\n${PEBBLES}`;
  const state = { ...INITIAL, recipe, seed: 9, params: new Map([["tint", "#102030"]]) };
  await openDialog(page, encode(state), "80x48");
  const [name, bytes] = await bothWays(page);
  expect(sameBytes(bytes, written(name))).toBe(true);
  expect(readdirSync(scratch()).sort()).toEqual(["recipe.png", "recipe.worley"]);
  expect(written("recipe.worley").toString()).toBe(recipe);

  await control(page, "radio", "Python").check();
  const stub =
    "import sys, types; sys.modules['worley'] = types.SimpleNamespace(render=lambda text, *a, **k: print(text, end=''))\n";
  expect(execFileSync("python3", ["-c", stub + (await code(page))]).toString()).toBe(recipe);
  await control(page, "radio", "Shader").check();
  await control(page, "combobox", "Language").selectOption("wgsl");
  expect(await code(page)).toContain("fn worley_look(");
});

test("a material's zip holds the command's files", async ({ page }) => {
  await openDialog(page, "look=mosaic&seed=2", "40");
  await control(page, "radio", "Material").check();
  await control(page, "combobox", "For").selectOption("godot");
  const files = unzipSync((await bothWays(page))[1]);
  expect(Object.keys(files).sort()).toEqual(readdirSync(join(scratch(), "mosaic")).sort());
  for (const [name, bytes] of Object.entries(files)) {
    expect(sameBytes(bytes, written("mosaic", name)), name).toBe(true);
  }
});

test("a long bake shows progress and can be cancelled, and a huge one is refused", async ({
  page,
}) => {
  await openDialog(page, encode({ ...INITIAL, recipe: PEBBLES }), "8192");
  const status = page.getByRole("dialog").getByRole("status");
  await control(page, "button", "Download").click();
  await expect
    .poll(() => page.getByRole("progressbar").evaluate((bar) => bar.value))
    .toBeGreaterThan(0);
  await control(page, "button", "Cancel").click();
  await expect(status).toHaveText("Cancelled.");

  await control(page, "combobox", "Size").fill("60000");
  await control(page, "button", "Download").click();
  await expect(status).toContainText("at most");
  await control(page, "combobox", "Size").fill("big");
  await expect(control(page, "button", "Download")).toBeDisabled();
});
