// The built page, opened from the disk. Every test fails on an uncaught error or a request.

import { test as base, expect } from "@playwright/test";
import { PNG } from "pngjs";
import { encode } from "../src/state/link.ts";
import { INITIAL } from "../src/state/state.ts";

export const ADDRESS = new URL("../../dist/playground.html", import.meta.url).href;
/** The stage's side in the tests' viewport. */
export const SIDE = 240;

export const test = base.extend({
  page: async ({ page }, use) => {
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("dialog", (dialog) => faults.push(dialog.message()));
    page.on(
      "console",
      (line) => /Content Security Policy/i.test(line.text()) && faults.push(line.text()),
    );
    page.on("request", (request) => {
      if (request.url() !== ADDRESS && !/^(blob|data):/.test(request.url()))
        faults.push(request.url());
    });
    await use(page);
    expect(faults).toEqual([]);
  },
});

/** Goes to a link, given the parts of its fragment after the version. */
export async function open(page, parts = "") {
  await page.goto(`${ADDRESS}#v=1&${parts}`);
  await drawn(page);
}

export const openRecipe = (page, recipe, more = {}) =>
  open(page, encode({ ...INITIAL, recipe, ...more }));

export async function drawn(page) {
  await page.evaluate(() => new Promise(requestAnimationFrame));
  await expect(page.getByRole("application")).toHaveAttribute("aria-busy", "false");
}

/** The finished picture, as a PNG. */
export async function picture(page) {
  await drawn(page);
  // In one step, since a file that is still being read can start a new picture at any moment.
  const finished = await page.waitForFunction(() =>
    document.querySelector(".picture[aria-busy=false] div canvas")?.toDataURL(),
  );
  const url = await finished.jsonValue();
  return Buffer.from(url.split(",")[1], "base64");
}

/** The mean difference of two PNGs, in levels of 255. */
export function difference(first, second) {
  const [a, b] = [first, second].map((file) => PNG.sync.read(file));
  expect([a.width, a.height]).toEqual([b.width, b.height]);
  const total = a.data.reduce((sum, level, index) => sum + Math.abs(level - b.data[index]), 0);
  return total / (3 * a.width * a.height);
}

export const control = (page, role, name) => page.getByRole(role, { name, exact: true });

export async function setRecipe(page, text) {
  await control(page, "textbox", "Recipe's text").click();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

/** Drops files, given as contents by name, on the page or on one of its elements. */
export async function dropAll(page, files, target = page.locator("body")) {
  const dataTransfer = await page.evaluateHandle(
    (files) => {
      const transfer = new DataTransfer();
      for (const [name, bytes] of files)
        transfer.items.add(new File([new Uint8Array(bytes)], name));
      return transfer;
    },
    Object.entries(files).map(([name, contents]) => [name, [...Buffer.from(contents)]]),
  );
  await target.dispatchEvent("drop", { dataTransfer });
}

export const drop = (page, name, contents) => dropAll(page, { [name]: contents });

/** A recipe that is quick to draw without a GPU. */
export const PEBBLES = `param count = 4 in 2..12
param tint = #c08040
c = cells(p, count: count)
out height = c.round
out color = tint * smoothstep(0, 0.2, c.edge)
set light = 1
set relief = 0.1
`;
