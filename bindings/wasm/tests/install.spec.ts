// The tarball, installed outside the repository, runs the examples of its readme.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "@playwright/test";
import { buildSync } from "esbuild";
import { Worley } from "worley";

const root = fileURLToPath(new URL("../../..", import.meta.url));
let project: string;

const installed = (file) => readFileSync(join(project, "node_modules/worley", file), "utf8");
const run = (program, ...words) => execFileSync(program, words, { cwd: project }).toString();

test.beforeAll(() => {
  project = mkdtempSync(join(tmpdir(), "worley-"));
  writeFileSync(join(project, "package.json"), '{ "type": "module" }');
  const tarball = run("npm", "pack", "--silent", join(root, "bindings/wasm")).trim();
  run("npm", "install", "--offline", "--no-audit", "--no-fund", `./${tarball}`);
});

test.afterAll(() => rmSync(project, { recursive: true }));

test("the readme's examples run in Node, and pass the type checker", () => {
  const examples = [...installed("README.md").matchAll(/```js\r?\n(.*?)```/gs)].map(
    (match) => match[1],
  );
  expect(examples.length).toBeGreaterThan(2);
  const names = examples.map((example, index) => {
    for (const ending of ["js", "ts"])
      writeFileSync(join(project, `example${index}.${ending}`), example);
    run("node", `example${index}.js`);
    return `example${index}.ts`;
  });
  const tsc = join(root, "node_modules/.bin/tsc");
  const check = (...files) => run(tsc, "--strict", "--noEmit", "--module", "nodenext", ...files);
  check(...names);
  writeFileSync(
    join(project, "wrong.ts"),
    'import { Worley } from "worley"; new Worley({ layout: "x" });',
  );
  expect(() => check("wrong.ts")).toThrow();
});

test("the tarball and the page have the licences of what is compiled into them", () => {
  const page = readFileSync(join(root, "dist/playground.html"), "utf8");
  for (const notices of [installed("dist/THIRD-PARTY.txt"), page]) {
    for (const name of ["fearless_simd", "wasm-bindgen", "zlib-rs", "fflate"]) {
      expect(new RegExp(`^== .*\\b${name}\\b`, "m").test(notices), name).toBe(true);
    }
  }
});

test("a bundler needs no settings for it", async ({ page }) => {
  const contents = 'import { Worley } from "worley"; window.found = new Worley().f1(1.5, 2);';
  const { outputFiles } = buildSync({
    stdin: { contents, resolveDir: project },
    bundle: true,
    write: false,
  });
  await page.addScriptTag({ content: outputFiles[0].text });
  expect(await page.evaluate("found")).toBe(new Worley().f1(1.5, 2));
});
