// Makes dist/playground.html: index.html, with the styles and the scripts inside it.

import { createHash } from "node:crypto";
import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { toText } from "./src/septets.ts";

const MAX_BYTES = 2_500_000;

/** The folders of the packages that went into the page. */
const packages = new Set();

async function bundle(entry) {
  const { outputFiles, metafile } = await build({
    entryPoints: [entry],
    bundle: true,
    minify: true,
    write: false,
    metafile: true,
    format: "iife",
    target: ["es2022", "chrome123", "firefox120", "safari17.5"],
    legalComments: "none",
    loader: { ".glsl": "text" },
  });
  for (const input of Object.keys(metafile.inputs)) {
    const [folder] = input.match(/.*node_modules\/(@[^/]+\/)?[^/]+/) ?? [];
    if (folder) packages.add(folder);
  }
  return outputFiles[0].text;
}

async function licenceOf(folder) {
  const file = (await readdir(folder)).find((name) => /^licen[cs]e/i.test(name));
  const text = await readFile(`${folder}/${file}`, "utf8");
  return `== ${folder.replace(/.*node_modules\//, "")}\n\n${text}`;
}

/** Ours, the engine's and the packages', as text that can't end the comment that holds it. */
async function licences() {
  const own = ["../LICENSE-MIT", "../bindings/wasm/generated/notices.txt"];
  const texts = [
    ...own.map((file) => readFile(file, "utf8")),
    ...[...packages].sort().map(licenceOf),
  ];
  return (await Promise.all(texts)).join("\n").replace(/-(?=-)/g, "- ");
}

const unpack = await bundle("src/unpack.ts");
const script = gzipSync(await bundle("src/main.ts"), { level: 9 });
const parts = {
  unpack,
  hash: createHash("sha256").update(unpack).digest("base64"),
  script: toText(script),
  length: script.length,
  styles: await bundle("src/ui/style.css"),
  licences: await licences(),
};
const template = await readFile("index.html", "utf8");
const page = template.replace(/\/\*(\w+)\*\//g, (_, name) => parts[name]);

const bytes = Buffer.byteLength(page);
if (bytes >= MAX_BYTES)
  throw new Error(`the page has ${bytes} bytes, and ${MAX_BYTES} is the limit`);
await mkdir("../dist", { recursive: true });
await writeFile("../dist/playground.html", page);
console.log(`dist/playground.html: ${bytes} bytes`);
