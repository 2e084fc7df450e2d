// Sliders, number boxes and the history, with a keyboard and with a finger.

import { expect } from "@playwright/test";
import { ADDRESS, control, open, openRecipe, PEBBLES, test } from "./page.ts";

const box = (page, name) => control(page, "spinbutton", `${name}, as a number`);

async function openPlaying(page) {
  await page.emulateMedia({ reducedMotion: "no-preference" });
  await page.goto(`${ADDRESS}#v=1&view=noise&animate=true`);
  await expect
    .poll(async () => Number(await box(page, "Phase").inputValue()))
    .toBeGreaterThan(0.02);
}

test("undo leaves the paused frame, unless it undoes a phase", async ({ page }) => {
  await openPlaying(page);
  await control(page, "checkbox", "Invert").check();
  await control(page, "button", "Pause").click();
  const paused = await box(page, "Phase").inputValue();
  await control(page, "button", "Undo").click();
  await expect(control(page, "checkbox", "Invert")).not.toBeChecked();
  await expect(box(page, "Phase")).toHaveValue(paused);

  await control(page, "slider", "Phase").press("End");
  await expect(box(page, "Phase")).toHaveValue("1");
  await control(page, "button", "Undo").click();
  await expect(box(page, "Phase")).toHaveValue(paused);
});

test("a phase can be typed during play", async ({ page }) => {
  await openPlaying(page);
  await box(page, "Phase").click();
  await page.waitForTimeout(300);
  await page.keyboard.type("0.75\n", { delay: 50 });
  await expect(page).toHaveURL(/playing=false&phase=0\.75&/);
});

test("a link that is opened leaves nothing to redo, and can be undone", async ({ page }) => {
  await open(page, "view=noise");
  await control(page, "checkbox", "Invert").check();
  await control(page, "button", "Undo").click();
  await open(page, "view=noise&value=f2");
  await expect(control(page, "radio", "F2")).toBeChecked();
  await expect(control(page, "button", "Redo")).toBeDisabled();
  await control(page, "button", "Undo").click();
  await expect(control(page, "radio", "F1")).toBeChecked();
});

test("Ctrl+Z in a number box undoes the typing first", async ({ page }) => {
  await open(page, "view=noise");
  await control(page, "checkbox", "Invert").check();
  await box(page, "Jitter").fill("0.3");
  await page.keyboard.press("ControlOrMeta+z");
  await expect(box(page, "Jitter")).toHaveValue("1");
  await expect(control(page, "checkbox", "Invert")).toBeChecked();

  await box(page, "Jitter").fill("0.4");
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(/jitter=0\.4/);
  await page.keyboard.press("ControlOrMeta+z");
  await expect(box(page, "Jitter")).toHaveValue("1");
  await expect(control(page, "checkbox", "Invert")).toBeChecked();
});

test("sliders reach their ends, with round numbers between", async ({ page }) => {
  const ranges = {
    A: ["0.002", "3.1415", "0.01"],
    B: ["-0.123", "456.7", "1"],
    C: ["0.01", "0.08", "0.0101"],
  };
  const params = Object.entries(ranges).map(
    ([name, [min, max]]) => `param ${name} = 0.02 in ${min}..${max}\n`,
  );
  await openRecipe(page, `${params.join("")}out a = A + B + C`);
  for (const [name, [min, max, next]] of Object.entries(ranges)) {
    const slider = control(page, "slider", name);
    await slider.press("End");
    await expect(box(page, name)).toHaveValue(max);
    await slider.press("Home");
    await expect(box(page, name)).toHaveValue(min);
    await slider.press("ArrowRight");
    await expect(box(page, name)).toHaveValue(next);
    await slider.click();
    await expect(box(page, name)).toHaveValue(/^(\d{3}|\d\.\d\d?|0\.0\d{1,3})$/);
    await slider.dragTo(box(page, name));
    await expect(box(page, name)).toHaveValue(max);
  }
});

test.describe("on a small touch screen", () => {
  test.use({ viewport: { width: 320, height: 568 }, hasTouch: true, isMobile: true });

  /** Lands a finger near the left end of the element, and moves it by so many pixels. */
  async function swipe(page, element, [dx, dy]) {
    await element.evaluate((element) => element.scrollIntoView({ block: "end" }));
    const { x, y, height } = await element.boundingBox();
    const screen = await page.context().newCDPSession(page);
    const touch = (type, touchPoints) =>
      screen.send("Input.dispatchTouchEvent", { type, touchPoints });
    const at = (part) => [{ x: x + 20 + part * dx, y: y + height / 2 + part * dy }];
    await touch("touchStart", at(0));
    for (let step = 1; step <= 8; step++) await touch("touchMove", at(step / 8));
    // A finger that rests before it lifts does not fling the page.
    await page.waitForTimeout(300);
    await touch("touchEnd", []);
  }

  test("scrolling from a slider only scrolls, and sliding and tapping set it", async ({ page }) => {
    await open(page, "view=noise");
    const slider = control(page, "slider", "Jitter");
    await swipe(page, slider, [3, -120]);
    await expect.poll(async () => (await slider.boundingBox()).y).toBeLessThan(480);
    await expect(slider).toHaveValue("1");
    await expect(control(page, "button", "Undo")).toBeDisabled();

    await swipe(page, slider, [-19, 0]);
    await expect(box(page, "Jitter")).toHaveValue("0");
    await slider.tap();
    await expect(box(page, "Jitter")).toHaveValue(/^0\.[45]/);
  });

  test("everything fits across the screen", async ({ page }) => {
    const outside = () =>
      page.locator("button, select, input, .readings, .pill, dialog").evaluateAll((all) =>
        all
          .filter((element) => !element.closest(".gallery"))
          .filter((element) => element.getBoundingClientRect().right > 320)
          .map((element) => element.outerHTML.slice(0, 80)),
      );
    for (const go of [() => open(page, "view=noise"), () => openRecipe(page, PEBBLES)]) {
      await go();
      expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(320);
      expect(await outside()).toEqual([]);
      await control(page, "button", "Export").tap();
      await expect(page.getByRole("dialog")).toBeVisible();
      expect(
        await page.getByRole("dialog").evaluate((box) => box.scrollWidth - box.clientWidth),
      ).toBe(0);
      expect(await outside()).toEqual([]);
      await control(page, "button", "Close").tap();
    }
  });

  test("help needs no hovering", async ({ page }) => {
    await open(page, "view=noise");
    await expect(page.getByText("Swaps black and white")).toBeVisible();
    await expect(page.getByText("The dashes go to the nearest point")).toBeVisible();
    await openRecipe(page, "param a = 1 in 0..1 // How bright\nout b = a");
    const help = control(page, "region", "Parameters").getByText("How bright");
    await expect(help).toBeHidden();
    await control(page, "button", "Help").tap();
    await expect(help).toBeVisible();
  });
});
