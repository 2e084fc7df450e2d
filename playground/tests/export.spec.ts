import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "@playwright/test";
import { unzipSync } from "fflate";
import { PNG } from "pngjs";
import { native, sameBytes, scratch, WORLEY } from "../../bindings/wasm/tests/native.ts";
import { pngOf, RAIN, SHAPES, wall } from "../../bindings/wasm/tests/samples.ts";
import { encode } from "../src/state/link.ts";
import { INITIAL } from "../src/state/state.ts";
import { control, difference, dropAll, open, PEBBLES, test } from "./page.ts";

async function openDialog(page, parts, size) {
  await open(page, parts);
  await control(page, "button", "Export").click();
  await control(page, "combobox", "Size").fill(size);
}

const code = (page) => control(page, "textbox", "Code to copy").inputValue();

function temporary() {
  const folder = test.info().outputPath("temporary");
  mkdirSync(folder, { recursive: true });
  return folder;
}

/** Downloads the file, and runs the command that the page offers for it. */
async function bothWays(page) {
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    control(page, "button", "Download").click(),
  ]);
  const PATH = `${dirname(WORLEY)}:${process.env.PATH}`;
  execFileSync("sh", ["-c", await code(page)], {
    cwd: scratch(),
    env: { PATH, TMPDIR: temporary() },
  });
  return [download.suggestedFilename(), readFileSync(await download.path())];
}

/** What the Python on offer prints, when `render` stands in for the package's function. */
async function python(page, render) {
  const stub = `import sys, types; sys.modules['worley'] = types.SimpleNamespace(render=${render}, Source=lambda *parts: parts)`;
  return execFileSync("python3", ["-c", `${stub}\n${await code(page)}`]).toString();
}

const written = (...path) => readFileSync(join(scratch(), ...path));

test("noise downloads with the bytes that its command writes", async ({ page }) => {
  for (const [parts, size] of [
    ["value=f1*f2&field=-30.123,7,5.5&noise.jitter=0.7&invert=true", "96x64"],
    ["tiling=true&period=3&slice=true&z=0&animate=true&phase=0.4", "64x48"],
    ["value=id&tiling=true&invert=true", "16x16x4"],
    ["value=edge&slope=y&density=12.5&noise.variety=0.3&field=3,5,2", "48x32"],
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
  expect(readdirSync(scratch())).toEqual(["recipe.png"]);

  await control(page, "radio", "Python").check();
  expect(await python(page, "lambda text, *a, **k: print(text, end='')")).toBe(recipe);
  await control(page, "radio", "Shader").check();
  await control(page, "combobox", "Language").selectOption("wgsl");
  expect(await code(page)).toContain("fn worley_look(");
});

test("a material's zip holds the command's files", async ({ page }) => {
  await openDialog(page, "look=mosaic&seed=2", "40");
  await control(page, "radio", "Material").check();
  await control(page, "combobox", "For").selectOption("godot");
  const files = unzipSync((await bothWays(page))[1]);
  // The command also leaves a hidden list of what it wrote.
  const visible = readdirSync(join(scratch(), "mosaic")).filter((name) => !name.startsWith("."));
  expect(Object.keys(files).sort()).toEqual(visible.sort());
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

const pebbles = (more = {}) => encode({ ...INITIAL, recipe: PEBBLES, ...more });

test("an edited recipe's command runs twice, and spares a file of the user's", async ({ page }) => {
  await openDialog(page, pebbles(), "32");
  writeFileSync(join(scratch(), "recipe.worley"), "// The user's");
  await bothWays(page);
  const [name, bytes] = await bothWays(page);
  expect(sameBytes(bytes, written(name))).toBe(true);
  expect(written("recipe.worley").toString()).toBe("// The user's");
});

test("the code for a recipe with other files, a photo and alpha makes the download", async ({
  page,
}) => {
  const photo = "it's $(a) wall.png";
  const recipe = `${RAIN.replace("shapes", "../../lib/shapes")}set alpha = step(0.5, p.x)`;
  await open(page, pebbles());
  await dropAll(page, { "rain.worley": recipe, "shapes.worley": SHAPES, [photo]: pngOf(wall()) });
  await expect(control(page, "button", "Clear Photo")).toBeVisible();
  await control(page, "button", "Export").click();
  await control(page, "combobox", "Size").fill("40");
  await expect(page.getByRole("dialog")).toContainText(`the folder that holds ${photo}`);
  writeFileSync(join(scratch(), photo), pngOf(wall()));
  const [name, bytes] = await bothWays(page);
  expect(sameBytes(bytes, written(name))).toBe(true);
  const { data } = PNG.sync.read(bytes);
  expect([data[3], data.at(-1)]).toEqual([0, 255]);
  // The command's temporary folder was in there, and `..` led nowhere outside it.
  expect(readdirSync(temporary())).toEqual([]);

  await control(page, "combobox", "Format").selectOption("gif");
  await control(page, "combobox", "Size").fill("2");
  await control(page, "button", "Download").click();
  await expect(page.getByRole("dialog").getByRole("status")).toContainText("clear or opaque");

  await control(page, "radio", "Python").check();
  const printed = await python(
    page,
    "lambda source, _, params: print(__import__('json').dumps([*source, params]))",
  );
  expect(JSON.parse(printed)).toEqual([
    `${recipe}\n`,
    { "../../lib/shapes.worley": SHAPES },
    { photo },
  ]);
  await control(page, "radio", "Rust").check();
  expect(await code(page)).toContain('"../../lib/shapes.worley" => Ok("fn ring(');
  expect(await code(page)).toContain(`"photo", &std::fs::read("${photo}")?`);
});

test("a double click makes one file, and Esc does not stop a bake", async ({ page }) => {
  const files = [];
  page.on("download", (download) => files.push(download.suggestedFilename()));
  await openDialog(page, pebbles(), "1500");
  await control(page, "button", "Download").dblclick();
  await expect(page.getByRole("dialog").getByRole("status")).toContainText("Made recipe.png");

  await control(page, "combobox", "Size").fill("3000");
  await control(page, "button", "Download").click();
  await page.keyboard.press("Escape");
  await expect(page.getByRole("alert")).toContainText("Made recipe.png");
  await expect.poll(() => files).toEqual(["recipe.png", "recipe.png"]);
});

test("the code to copy makes the map that is shown", async ({ page }) => {
  for (const map of ["normal-map", "roughness", "height"]) {
    await page.keyboard.press("Escape");
    await openDialog(page, `look=mosaic&map=${map}`, "48x32");
    const [name, bytes] = await bothWays(page);
    expect(sameBytes(bytes, written(name)), map).toBe(true);
  }
  await control(page, "radio", "Python").check();
  expect(await python(page, "lambda *a, output: print(output) or {output: 0}")).toBe("height\n");
  await control(page, "radio", "Rust").check();
  expect(await code(page)).toContain('recipe.render("height"');
  await control(page, "radio", "Shader").check();
  expect(await code(page)).toBe(native("shader mosaic --output height", "a.glsl").toString());

  await page.keyboard.press("Escape");
  await openDialog(page, "look=mosaic&map=normal-map", "48x32");
  await control(page, "radio", "Rust").check();
  expect(await code(page)).toContain("_normal.png");
  await control(page, "radio", "Python").check();
  expect(await code(page)).toContain("normal_map = ");
});

test("the dialog shows what the file will be, whatever the view", async ({ page }) => {
  for (const parts of [
    pebbles({ preview: "solid" }),
    pebbles({ preview: "lit", lamp: [0.5, -0.5], tile: [0.2, 0.3, 4] }),
    "view=noise&tiling=true&field=3,9,20",
  ]) {
    await openDialog(page, parts, "240x120");
    const preview = control(page, "img", "Preview of the file");
    await expect(preview).toHaveJSProperty("naturalHeight", 120);
    const url = await preview.evaluate((image) => {
      const canvas = Object.assign(document.createElement("canvas"), { width: 240, height: 120 });
      canvas.getContext("2d").drawImage(image, 0, 0);
      return canvas.toDataURL();
    });
    const [, file] = await bothWays(page);
    expect(difference(Buffer.from(url.split(",")[1], "base64"), file)).toBeLessThan(0.1);
    await page.keyboard.press("Escape");
  }
});

test("noise downloads as wide as it is shown", async ({ page }) => {
  await page.setViewportSize({ width: 740, height: 330 });
  await open(page, "view=noise");
  const { width, height } = await page.getByRole("application").boundingBox();
  await control(page, "button", "Export").click();
  const [, across] = (await code(page)).match(/--cells (\S+)/);
  expect(width).toBeGreaterThan(1.5 * height);
  expect(Number(across)).toBeCloseTo((8 * width) / height, 1);
});

test("a GIF takes as long as the stage's loop", async ({ page }) => {
  await openDialog(page, pebbles({ recipe: "out a = fract(p.x + phase)" }), "8");
  await control(page, "combobox", "Format").selectOption("gif");
  const [name, bytes] = await bothWays(page);
  expect(sameBytes(bytes, written(name))).toBe(true);
  // Each frame's graphic control extension holds its delay, in hundredths of a second.
  const delays = [...bytes.toString("hex").matchAll(/21f904..(..)00..00/g)];
  expect(delays.reduce((sum, [, hex]) => sum + Number.parseInt(hex, 16), 0)).toBe(1200);
});
