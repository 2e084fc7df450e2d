// Recipes that read other files and pictures, and those that are partly clear.

import { expect } from "@playwright/test";
import { PNG } from "pngjs";
import { Recipe } from "worley";
import { pngOf, RAIN, SHAPES, sidewaysPngOf, wall } from "../../bindings/wasm/tests/samples.ts";
import {
  control,
  difference,
  drop,
  dropAll,
  openRecipe,
  picture,
  SIDE,
  setRecipe,
  test,
} from "./page.ts";

const VIEWER = "param photo = image\nout color = sample(photo, p)";

const mistake = (page) => control(page, "status", "Recipe's mistake");
const photo = (page) => control(page, "button", "Photo");

/** Waits for the stage to show what the engine bakes. */
async function expectStage(page, recipe, tolerance = 1) {
  const baked = Buffer.from(recipe.image({ size: SIDE, bits: 8, onNote() {} }));
  await expect.poll(async () => difference(await picture(page), baked)).toBeLessThan(tolerance);
}

test("two recipes and a photo, dropped together, are drawn on the GPU and outlast a reload", async ({
  page,
}) => {
  await openRecipe(page, "out a = 1");
  await dropAll(page, { "shapes.worley": SHAPES, "wall.png": pngOf(wall()), "drop.worley": RAIN });
  await expect(control(page, "radio", "Drop")).toBeChecked();
  await expect(photo(page)).toContainText("wall.png 24 × 16");
  const rain = new Recipe(RAIN, { files: { "shapes.worley": SHAPES } }).set("photo", wall());
  await expectStage(page, rain, 2);
  await page.reload();
  await expect(photo(page)).toContainText("wall.png 24 × 16");
  await expectStage(page, rain, 2);
  await expect(page.getByText("on the CPU")).toHaveCount(0);
});

test("a used file is found in the gallery, follows edits, and is named in its mistakes", async ({
  page,
}) => {
  const main = 'use "lib/My shapes.worley"\nout a = level(p.x)';
  await openRecipe(page, "out a = 1");
  await drop(page, "main.worley", main);
  await expect(mistake(page)).toContainText("cannot read lib/My shapes.worley: it is not in your");

  await drop(page, "My shapes.worley", "\ufeff\r\nfn level(x) = y\r\n");
  await expect(mistake(page)).toContainText(/^lib\/My shapes.worley, line 2, column 15: /);
  await expect(page.locator(".cm-lintRange-error")).toHaveText('"lib/My shapes.worley"');

  await control(page, "button", "My-shapes.worley").click();
  await setRecipe(page, "fn level(x) = 0.25");
  await expect(mistake(page)).toContainText('use "My-shapes.worley"');
  await expect(page.locator(".cm-lintRange-error")).toHaveCount(0);
  await control(page, "radio", "Main").check();
  await expectStage(page, new Recipe("out a = 0.25"));

  await drop(page, "My shapes.worley", "fn level(x) = 0.75");
  await expectStage(page, new Recipe("out a = 0.75"));
  await control(page, "radio", "My shapes 2").check();
  await expect(control(page, "textbox", "Recipe's text")).toHaveText("fn level(x) = 0.25");

  for (const [text, message] of [
    ['use "/etc/main.worley"', "without the folders"],
    ['use "a/My shapes.worley"; use "b/My shapes.worley"', "cannot tell it from a/My"],
  ]) {
    await setRecipe(page, `${text}; out a = 1`);
    await expect(mistake(page)).toContainText(message);
  }
});

test("a picture is chosen, stands upright, is cleared and comes back with undo", async ({
  page,
}) => {
  await openRecipe(page, VIEWER);
  await expect(page.getByRole("alert")).toContainText("A link holds no pictures");
  await expectStage(page, new Recipe(VIEWER));

  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), photo(page).click()]);
  await chooser.setFiles({ name: "<b>.png", mimeType: "image/png", buffer: sidewaysPngOf(wall()) });
  await expect(photo(page)).toContainText("<b>.png 24 × 16");
  await expect(photo(page).locator("img")).toHaveJSProperty("naturalWidth", 24);
  const upright = new Recipe(VIEWER).set("photo", wall());
  await expectStage(page, upright);

  await drop(page, "cut.png", pngOf(wall()).subarray(0, 60));
  await expect(page.getByRole("alert")).toContainText("cut.png can't be opened: the picture is");
  await control(page, "button", "Clear Photo").click();
  await expectStage(page, new Recipe(VIEWER));
  await control(page, "button", "Undo").click();
  await expectStage(page, upright);

  await setRecipe(page, "out a = 1");
  await drop(page, "wall.png", pngOf(wall()));
  await expect(page.getByRole("alert")).toContainText("the recipe takes no picture");
});

for (const painter of ["GPU", "CPU"]) {
  test(`the ${painter} draws a data image, a clamped one and alpha as they are baked`, async ({
    page,
  }) => {
    if (painter === "CPU") await page.addInitScript(withoutWebGl);
    const text = `param photo = image; param mask = image(data)
      out color = sample(photo, 2 * p - 0.5, edge: clamp)
      set alpha = sample(mask, 2 * p).y`;
    await openRecipe(page, text);
    await dropAll(page, { "a.png": pngOf(wall(8, 8)) }, control(page, "button", "Mask"));
    await expect(control(page, "button", "Mask")).toContainText("a.png");
    await drop(page, "b.png", pngOf(wall()));
    await expectStage(page, new Recipe(text).set("mask", wall(8, 8)).set("photo", wall()), 2);
    expect(PNG.sync.read(await picture(page)).data[4 * 8 * SIDE + 3]).toBeLessThan(20);
    await expect(page.locator(".stage")).toHaveCSS("background-image", /conic/);
    await expect(page.getByText("on the CPU")).toHaveCount(painter === "CPU" ? 1 : 0);
  });
}

function withoutWebGl() {
  const { getContext } = HTMLCanvasElement.prototype;
  HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
    return kind === "webgl2" ? null : getContext.call(this, kind, ...rest);
  };
}

test("a link says what it does not hold, to its sender and to whoever opens it", async ({
  page,
  browser,
}) => {
  const main = `use "shapes.worley"\n${VIEWER}`;
  await openRecipe(page, "out a = 1");
  await dropAll(page, { "main.worley": main, "shapes.worley": SHAPES, "wall.png": pngOf(wall()) });
  await expect(photo(page)).toContainText("wall.png");
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await control(page, "button", "Copy link").click();
  await expect(page.getByRole("alert")).toContainText("not hold shapes.worley and wall.png");

  const other = await browser.newPage();
  await other.goto(await page.evaluate(() => navigator.clipboard.readText()));
  await expect(mistake(other)).toContainText("shapes.worley: it is not in your gallery");
  await dropAll(other, { "shapes.worley": SHAPES, "wall.png": pngOf(wall()) });
  await expect(photo(other)).toContainText("wall.png");
  await expect(mistake(other)).toBeEmpty();
  await other.close();
});

test("a deleted recipe's picture leaves the browser, and a lost one is reported", async ({
  page,
}) => {
  /** Calls a method of the store that holds the pictures. */
  const store = (method) =>
    page.evaluate(async (method) => {
      const resultOf = (request) =>
        new Promise((resolve) =>
          request.addEventListener("success", () => resolve(request.result)),
        );
      const database = await resultOf(indexedDB.open("keyval-store"));
      return resultOf(database.transaction("keyval", "readwrite").objectStore("keyval")[method]());
    }, method);
  await openRecipe(page, "out a = 1");
  for (const name of ["one", "two", "three"]) {
    await dropAll(page, { [`${name}.worley`]: VIEWER, [`${name}.png`]: pngOf(wall()) });
    await expect(photo(page)).toContainText(`${name}.png`);
  }
  await control(page, "button", "Delete").click();
  await control(page, "radio", "Two").check();
  await expect.poll(() => page.evaluate(() => history.state)).toBeTruthy();
  await page.reload();
  await expect(photo(page)).toContainText("two.png 24 × 16");
  await expect.poll(() => store("count")).toBe(2);

  await store("clear");
  await page.reload();
  await expect(photo(page)).toContainText("two.png The browser lost it");
});
