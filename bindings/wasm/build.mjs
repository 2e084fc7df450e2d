// Bundles js/ and the WebAssembly in generated/ into dist/index.js. `cargo xtask playground` runs it.

import { copyFile, readFile } from "node:fs/promises";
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
for (const licence of ["LICENSE-APACHE", "LICENSE-MIT"]) {
  await copyFile(`../../${licence}`, `dist/${licence}`);
}
