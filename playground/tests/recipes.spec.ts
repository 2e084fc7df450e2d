// The user's own recipes: typing them, and never losing them.

import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { catalog } from "worley";
import { encode } from "../src/state/link.ts";
import { INITIAL } from "../src/state/state.ts";
import {
  ADDRESS,
  control,
  difference,
  drop,
  open,
  openRecipe,
  PEBBLES,
  picture,
  setRecipe,
  test,
} from "./page.ts";

const editor = (page) => control(page, "textbox", "Recipe's text");
const choose = (page, name) => control(page, "radio", name).check();

async function append(page, text) {
  await editor(page).press("ControlOrMeta+End");
  await page.keyboard.type(text);
}

async function downloaded(page) {
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    control(page, "button", "Download .worley").click(),
  ]);
  return [download.suggestedFilename(), readFileSync(await download.path(), "utf8")];
}

test("an edited look and a dropped file stay in the gallery, and download", async ({ page }) => {
  const stone = catalog.looks.find(({ name }) => name === "stone").source;
  await page.goto(`${ADDRESS}#v=1&look=stone`);
  await append(page, "// Mine");
  await control(page, "slider", "Stones").press("End");
  await choose(page, "Paper");
  await choose(page, "My stone");
  await drop(page, "Wet sand.worley", PEBBLES);
  await expect(control(page, "radio", "Wet sand")).toBeChecked();
  await choose(page, "Stone");
  expect(await downloaded(page)).toEqual(["stone.worley", stone]);

  await page.reload();
  await choose(page, "My stone");
  await expect(control(page, "slider", "Stones")).toHaveValue("14");
  expect(await downloaded(page)).toEqual(["my-stone.worley", `${stone}// Mine`]);
  await choose(page, "Wet sand");
  expect(await downloaded(page)).toEqual(["Wet-sand.worley", PEBBLES]);

  await control(page, "button", "Delete").click();
  await expect(control(page, "radio", "Wet sand")).toHaveCount(0);
  await control(page, "button", "Undo").click();
  await choose(page, "My stone");
  await control(page, "button", "Delete").click();
  await page.reload();
  await expect(control(page, "radio", "Wet sand")).toHaveCount(1);
  await expect(page.locator(".gallery input")).toHaveCount(catalog.looks.length + 1);
});

test("two tabs that edit one recipe both keep their work", async ({ page, context }) => {
  await openRecipe(page, "out a = 1");
  const other = await context.newPage();
  await other.goto(page.url());
  await append(other, " // There");
  await append(page, " // Here");
  await other.close();
  await page.reload();
  await expect(control(page, "radio", "Recipe")).toBeChecked();
  await expect(editor(page)).toHaveText("out a = 1 // Here");
  await choose(page, "Recipe 2");
  await expect(editor(page)).toHaveText("out a = 1 // There");
});

test("a browser that will not store a recipe says so, and the page works", async ({ page }) => {
  await page.addInitScript(() => {
    for (const name of ["localStorage", "sessionStorage"]) {
      Object.defineProperty(window, name, {
        get() {
          throw new DOMException("closed", "SecurityError");
        },
      });
    }
  });
  await openRecipe(page, "out a = 1");
  await expect(page.getByRole("alert")).toContainText("Download it to keep it");
  await choose(page, "Paper");
  await choose(page, "Recipe");
  await expect(editor(page)).toHaveText("out a = 1");
});

test("a reload during a mistake keeps the last good picture and the sliders", async ({ page }) => {
  await openRecipe(page, PEBBLES);
  await control(page, "slider", "Count").press("End");
  const before = await picture(page);
  await append(page, "((");
  await page.reload();
  await expect(editor(page)).toContainText("((");
  await expect(control(page, "slider", "Count")).toHaveValue("12");
  expect(difference(await picture(page), before)).toBeLessThan(1);
  await setRecipe(page, PEBBLES);
  await expect(control(page, "status", "Recipe's mistake")).toBeEmpty();
  await expect(control(page, "slider", "Count")).toHaveValue("12");
});

test("a link with a mistake shows no other look, and keeps its sliders", async ({ page }) => {
  const params = new Map([["count", "9"]]);
  await open(page, encode({ ...INITIAL, recipe: `${PEBBLES}(`, params }));
  await expect(page.getByText("Mend the recipe to see it")).toBeVisible();
  await control(page, "button", "Export").click();
  await expect(control(page, "button", "Download")).toBeDisabled();
  await page.keyboard.press("Escape");
  await setRecipe(page, PEBBLES);
  await expect(control(page, "slider", "Count")).toHaveValue("9");
});

test("the editor completes members and names, and only when asked to", async ({ page }) => {
  await openRecipe(page, "c = cells(p, count: 3)\nout a = c.f1\n");
  const lines = page.locator(".cm-line");
  const offers = page.locator(".cm-completionLabel");
  /** The list ignores keys for a moment after it opens. */
  async function typeAndPause(text, first) {
    await page.keyboard.type(text);
    await expect(offers.first()).toHaveText(first);
    await page.waitForTimeout(200);
  }
  await append(page, "");
  await typeAndPause("blend = c.smooth", "smooth");
  await expect(offers).toHaveCount(1);
  await page.keyboard.press("Enter");
  await typeAndPause("q = p", "p");
  await page.keyboard.press("Enter");
  await typeAndPause("r = ble", "blend");
  await page.keyboard.press("Tab");
  await typeAndPause(" + c.ed", "edge");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await typeAndPause(" + q.x", "x");
  await page.keyboard.type(" // smoo");
  await page.waitForTimeout(500);
  await expect(offers).toHaveCount(0);
  expect((await lines.allTextContents()).slice(2)).toEqual([
    "blend = c.smooth",
    "q = p",
    "r = blend + c.edge + q.x // smoo",
  ]);
});
