// Bundles js/ and the WebAssembly in generated/ into dist/index.js, and adds the options' types,
// the licences and the readme. `cargo xtask playground` runs it.

import { copyFile, mkdir, readFile, writeFile } from "node:fs/promises";
import { deflateRawSync } from "node:zlib";
import { build } from "esbuild";

const deflate = {
  name: "deflate",
  setup(bundler) {
    bundler.onResolve({ filter: /^deflated:/ }, ({ path }) => ({
      path: path.split(":")[1],
      namespace: "deflated",
    }));
    bundler.onLoad({ filter: /./, namespace: "deflated" }, async ({ path }) => ({
      contents: deflateRawSync(await readFile(`generated/${path}`), { level: 9 }),
      loader: "binary",
    }));
  },
};

await build({
  entryPoints: ["js/index.ts"],
  outfile: "dist/index.js",
  bundle: true,
  format: "esm",
  target: "es2022",
  plugins: [deflate],
});

// The baker describes its own options, so their types are written from that, for `tsc` to find.
const { catalog } = await import("./dist/index.js");
const field = ({ name, help, default: unset, type }) =>
  `  /** ${help}. By default, ${unset}. */\n  ${name}?: ${type} | undefined;\n`;
const declare = (name, options) => `export interface ${name} {\n${options.map(field).join("")}}\n`;
await mkdir("js/generated", { recursive: true });
await writeFile(
  "js/generated/options.ts",
  declare("ImageSettings", catalog.imageOptions) +
    declare("MaterialSettings", catalog.materialOptions),
);

for (const licence of ["LICENSE-APACHE", "LICENSE-MIT"]) {
  await copyFile(`../../${licence}`, `dist/${licence}`);
}
const text = (path) => readFile(path, "utf8");
const inflater = `\n== fflate\n\n${await text("../../node_modules/fflate/LICENSE")}`;
await writeFile("dist/THIRD-PARTY.txt", (await text("generated/notices.txt")) + inflater);

// The manual's page is the readme, less its links to pages that the package lacks.
const manual = await text("../../docs/javascript.md");
await writeFile("README.md", manual.replace(/\[([^\]]+)\]\(\S+?\.md\S*?\)/g, "$1"));
