// The editor's colours, completions and explanations.

import { expect } from "@playwright/test";
import { catalog } from "worley";
import { control, drop, openRecipe, setRecipe, test } from "./page.ts";

test.use({ viewport: { width: 420, height: 1200 } });

const RECIPE = `use "shapes.worley"
param photo = image
// Half of it
fn half(amount) {
  inner = amount / 2
  return inner
}
pebble = scatter(p, count: 3, reach: 1, top: s => dome(s.offset))
bed = look("clouds", p)
out a = smooth_min(half(pebble.value), 1, 0.1)
set alpha = 1
`;

const namesOf = (kind, of?) =>
  catalog.words.filter((word) => word.kind === kind && word.of === of).map(({ name }) => name);
const helpOf = (kind, name) =>
  catalog.words.find((word) => word.kind === kind && word.name === name).help.replaceAll("`", "");

async function start(page) {
  await openRecipe(page, RECIPE);
  await drop(page, "shapes.worley", "fn dome(v) = 1 - length(v) // Highest in the middle");
  await expect(control(page, "status", "Recipe's mistake")).toBeEmpty();
}

test("what the editor offers depends on the place", async ({ page }) => {
  await start(page);
  const offers = page.locator(".cm-completionLabel");
  for (const [typed, wanted, unwanted = []] of [
    ["f", ["fn", "floor"]],
    ["re", ["remap"], ["return"]],
    ["fn f(x) {\n re", ["return"]],
    ["set ", namesOf("setting"), ["p"]],
    ["param b = ", ["image"], ["p"]],
    ['use "', ["shapes.worley"], ["mud"]],
    ['b = look("', ["mud", "shapes.worley"]],
    ['b = look("mud", p, p', ["plates", "phase", "pebble"]],
    ["b = bed.", ["color"], ["x", "f1"]],
    ["b = pebble.", namesOf("member", "top"), ["f1"]],
    ["b = cells(warp(p), count: 2).", namesOf("member", "cells"), ["x"]],
    ["b = scatter(p, count: 2, r", ["reach", "random"]],
    ["b = scatter(p, sum: drop => dr", ["drop"]],
    ["b = scatter(p, sum: q => q.", namesOf("member", "point"), ["value", "f1"]],
    ["b = scatter(p, sum: q => q.offset.", ["x"], ["id"]],
    ["b = sample(photo, p, e", ["edge"]],
    ["b = h", ["half", "hsv"]],
    ["b = d", ["dome"]],
    ["b = a", ["abs"], ["amount"]],
    ["b = in", ["min"], ["inner"]],
    ["b = im", ["dimensions"], ["image"]],
    ["fn f(width) = 2 *\n wi", ["width"]],
    ["fn f(width) {\n inside = 1\n return in", ["inside"], ["inner"]],
  ]) {
    await setRecipe(page, RECIPE + typed);
    await page.keyboard.press("Control+Space");
    const judged = async () => {
      const shown = await offers.allTextContents();
      const wrong = [
        ...wanted.filter((w) => !shown.includes(w)),
        ...unwanted.filter((w) => shown.includes(w)),
      ];
      return shown.length === 0 ? "nothing" : wrong;
    };
    await expect.poll(judged, { message: typed }).toEqual([]);
    await page.keyboard.press("Escape");
  }
});

test("a word under the pointer is explained, the user's own functions too", async ({ page }) => {
  await start(page);
  for (const [before, help] of [
    ["^(?=use)", helpOf("keyword", "use")],
    ["= (?=image)", helpOf("keyword", "image")],
    ["^(?=fn)", helpOf("keyword", "fn")],
    ["(?=scatter)", helpOf("function", "scatter")],
    ["(?=reach)", helpOf("option", "reach")],
    ["(?=dome)", "dome(v)Highest in the middle"],
    ["(?=offset)", "From the position to the point"],
    ["(?=smooth_min)", helpOf("function", "smooth_min")],
    ["\\((?=half)", "half(amount)Half of it"],
    ["set (?=alpha)", helpOf("setting", "alpha")],
  ]) {
    const found = RECIPE.match(new RegExp(before, "m"));
    const lines = RECIPE.slice(0, found.index + found[0].length).split("\n");
    const line = page.locator(".cm-line").nth(lines.length - 1);
    await line.scrollIntoViewIfNeeded();
    await page.mouse.move(0, 0);
    await expect(page.locator(".meaning")).toHaveCount(0);
    await page.mouse.move(...(await line.evaluate(middleOfCharacter, lines.at(-1).length)));
    await expect(page.locator(".meaning")).toContainText(help);
  }
});

function middleOfCharacter(line, column) {
  const texts = document.createTreeWalker(line, NodeFilter.SHOW_TEXT);
  let offset = column;
  while (texts.nextNode().length <= offset) offset -= texts.currentNode.length;
  const range = new Range();
  range.setStart(texts.currentNode, offset);
  range.setEnd(texts.currentNode, offset + 1);
  const { x, y, width, height } = range.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}

test("a keyword has its colour only where it is one", async ({ page }) => {
  await openRecipe(page, "param a = image\nfn f(x) { return x }\nfn = 1; image = 2; out use = fn");
  const keywords = await page.locator(".cm-line span").evaluateAll((spans) => {
    const keyword = getComputedStyle(spans[0]).color;
    return spans
      .filter((span) => getComputedStyle(span).color === keyword)
      .map((span) => span.textContent);
  });
  expect(keywords).toEqual(["param", "image", "fn", "return", "out"]);
});
