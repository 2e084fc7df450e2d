import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { PNG } from "pngjs";
import { native, scratch } from "../../bindings/wasm/tests/native.ts";
import {
  ADDRESS,
  control,
  difference,
  drawn,
  openRecipe,
  PEBBLES,
  picture,
  SIDE,
  setRecipe,
  test,
} from "./page.ts";

/** The canvas and the command place their samples differently within a pixel. */
const CLOSE = 2;

function pebbles(words = "") {
  writeFileSync(join(scratch(), "pebbles.worley"), PEBBLES);
  return native(`render pebbles.worley --size ${SIDE} ${words}`.trim());
}

const openPebbles = (page) => openRecipe(page, PEBBLES);

test("it opens moving, with a gallery, and reduced motion holds it still", async ({ page }) => {
  await page.emulateMedia({ reducedMotion: "no-preference" });
  await page.goto(ADDRESS);
  await expect(control(page, "spinbutton", "Phase, as a number")).not.toHaveValue("0");
  await control(page, "button", "Pause").click();
  const gallery = control(page, "radiogroup", "Gallery");
  await expect(gallery.locator("label:has(:checked) img")).toBeAttached();
  const count = await gallery.getByRole("radio").count();
  expect(await gallery.locator("img").count()).toBeLessThan(count / 2);
  // Only those in sight get pictures, and this brings them all into sight at once.
  const narrow = ".gallery { gap: 0 !important; > label { width: 2px !important } }";
  const style = await page.addStyleTag({ content: narrow });
  await expect(gallery.locator("img")).toHaveCount(count);
  await style.evaluate((element) => element.remove());

  await control(page, "radio", "Mosaic").check();
  expect(difference(await picture(page), native(`render mosaic --size ${SIDE}`))).toBeLessThan(
    3 * CLOSE,
  );

  await page.emulateMedia({ reducedMotion: "reduce" });
  await page.goto(`${ADDRESS}#v=1`);
  await expect(control(page, "button", "Play")).toBeVisible();
});

test("sliders act without recompiling, and undo and reload keep up", async ({ page }) => {
  await page.addInitScript(() => {
    const { linkProgram } = WebGL2RenderingContext.prototype;
    window.links = 0;
    WebGL2RenderingContext.prototype.linkProgram = function (program) {
      window.links++;
      linkProgram.call(this, program);
    };
  });
  await openPebbles(page);
  const [before, links] = [await picture(page), await page.evaluate("links")];
  expect(difference(before, pebbles())).toBeLessThan(CLOSE);
  expect(links).toBeGreaterThan(0);

  await control(page, "slider", "Count").press("ArrowRight");
  await page.getByLabel("Tint").fill("#3060c0");
  const after = await picture(page);
  expect(difference(after, pebbles("--set count=5 --set tint=#3060c0"))).toBeLessThan(CLOSE);
  expect(difference(after, before)).toBeGreaterThan(10 * CLOSE);
  expect(await page.evaluate("links")).toBe(links);

  await page.keyboard.press("ControlOrMeta+z");
  await control(page, "button", "Undo").click();
  await expect(control(page, "slider", "Count")).toHaveValue("4");
  await control(page, "button", "Redo").click();
  await control(page, "button", "Redo").click();
  await expect(page).toHaveURL(/set\.tint/);
  await page.reload();
  expect(difference(await picture(page), after)).toBeLessThan(CLOSE);
});

test("a mistake is underlined, and the last good picture stays", async ({ page }) => {
  await openPebbles(page);
  const before = await picture(page);
  await setRecipe(page, "out color = rgb(cels(p, count: 3).f1)");
  await expect(page.locator(".cm-lintRange-error")).toHaveText("cels");
  await expect(control(page, "status", "Recipe's mistake")).toContainText("`cells`");
  expect(difference(await picture(page), before)).toBeLessThan(CLOSE);

  // These names mean something to GLSL, to JavaScript and to the page's own shaders.
  const text =
    "param __proto__ = 3 in 1..9\nparam stage_phase = 1 in 0..1\nout Surface = stage_phase * cells(p, count: __proto__).f1";
  await setRecipe(page, text);
  await expect(page.locator(".cm-lintRange-error")).toHaveCount(0);
  await control(page, "slider", "Proto").press("ArrowRight");
  writeFileSync(join(scratch(), "a.worley"), text);
  const expected = native(`render a.worley --size ${SIDE} --set __proto__=4`);
  expect(difference(await picture(page), expected)).toBeLessThan(CLOSE);
  await expect(page.getByRole("alert")).toBeEmpty();
});

test("maps, tiles and the light", async ({ page }) => {
  await openPebbles(page);
  await control(page, "combobox", "Map").selectOption("height");
  expect(difference(await picture(page), pebbles("--output height"))).toBeLessThan(CLOSE);
  await control(page, "radio", "3×3").check();
  expect(difference(await picture(page), pebbles("--output height --tiles 3"))).toBeLessThan(CLOSE);

  await control(page, "radio", "Lit").check();
  const lit = await picture(page);
  expect(difference(lit, pebbles())).toBeLessThan(CLOSE);
  await control(page, "button", "Light").hover();
  await page.mouse.down();
  await page.mouse.move(190, 220);
  await page.mouse.up();
  expect(difference(await picture(page), lit)).toBeGreaterThan(3 * CLOSE);
});

test("an endless look goes on past its tile", async ({ page }) => {
  await openRecipe(page, PEBBLES, { tile: [1.5, -0.5, 1] });
  expect(difference(await picture(page), pebbles())).toBeLessThan(CLOSE);
  await control(page, "checkbox", "Endless").check();
  expect(difference(await picture(page), pebbles("--endless --origin 1,-1"))).toBeLessThan(CLOSE);
});

test("emission glows, and light that is also in the colour shows once", async ({ page }) => {
  const glowing = `c = cells(p, count: 3)
out color = mix(#222, #80c040, step(0, sin(tau * p.y)))
out height = c.f1
out emission = mix(#f40 * c.f1, color, step(0, sin(tau * p.y)))
`;
  for (const [lighting, preview] of [
    ["", "flat"],
    ["set light = 1", "flat"],
    ["set light = 1", "lit"],
  ]) {
    writeFileSync(join(scratch(), "a.worley"), glowing + lighting);
    await openRecipe(page, glowing + lighting, { preview });
    const expected = native(`render a.worley --size ${SIDE}`);
    expect(difference(await picture(page), expected), preview).toBeLessThan(CLOSE);
  }
  await openRecipe(page, glowing, { map: "color" });
  const unlit = native(`render a.worley --size ${SIDE} --output color`);
  expect(difference(await picture(page), unlit)).toBeLessThan(CLOSE);

  await openRecipe(page, "out color = #222; out emission = #f00", { preview: "solid" });
  const { data } = PNG.sync.read(await picture(page));
  const [red, green] = data.subarray(4 * (SIDE + 1) * (SIDE / 2));
  expect(red - green).toBeGreaterThan(180);
});

test("without WebGL2, the engine draws", async ({ page }) => {
  await page.addInitScript(() => {
    const { getContext } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
      return kind === "webgl2" ? null : getContext.call(this, kind, ...rest);
    };
  });
  await openPebbles(page);
  await expect(page.getByText("No WebGL2")).toBeVisible();
  expect(difference(await picture(page), pebbles())).toBe(0);
  await control(page, "radio", "Noise").check();
  expect(difference(await picture(page), native(`noise --size ${SIDE} --bits 8`))).toBe(0);
});

test("a lost context gives a message and a working page", async ({ page }) => {
  await openPebbles(page);
  const loser = await page
    .locator(".picture div canvas")
    .evaluateHandle((canvas) => canvas.getContext("webgl2").getExtension("WEBGL_lose_context"));
  await loser.evaluate((extension) => extension.loseContext());
  await expect(page.getByRole("alert")).toContainText("The GPU was lost");
  await control(page, "slider", "Count").press("ArrowRight");
  expect(difference(await picture(page), pebbles("--set count=5"))).toBe(0);

  await loser.evaluate((extension) => extension.restoreContext());
  await expect(page.getByText("on the CPU")).toHaveCount(0);
  await drawn(page);
  expect(difference(await picture(page), pebbles("--set count=5"))).toBeLessThan(CLOSE);
});
