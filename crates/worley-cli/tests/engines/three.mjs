// node three.mjs < JOBS: draws each job's look with its snippet's material, into its picture.

import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";

// Only `require` looks in NODE_PATH.
const require = createRequire(import.meta.url);
const { chromium } = require("playwright-core");
const build = dirname(require.resolve("three"));

/** Runs in the page, and gives a PNG in base 64. A job has either `glsl` or a `texture`. */
async function draw({ snippet, side, phase, glsl, texture }) {
  const THREE = await import("/three.module.js");
  let material;
  if (glsl) {
    const body = `return (async () => { ${snippet}; return material; })();`;
    material = await new Function("THREE", "mudGlsl", body)(THREE, glsl);
    if (material.uniforms) material.uniforms.phase.value = phase;
  } else {
    const map = await new THREE.TextureLoader().loadAsync(`data:image/png;base64,${texture}`);
    map.colorSpace = THREE.SRGBColorSpace;
    material = new THREE.MeshBasicMaterial({ map });
  }
  globalThis.renderer ??= new THREE.WebGLRenderer();
  const { renderer } = globalThis;
  renderer.setSize(side, side);
  const scene = new THREE.Scene().add(new THREE.Mesh(new THREE.PlaneGeometry(2, 2), material));
  const lamp = new THREE.DirectionalLight(0xffffff, 3);
  lamp.position.set(-1, 2, 2);
  renderer.render(scene.add(lamp), new THREE.OrthographicCamera(-1, 1, 1, -1, -1, 1));
  return renderer.domElement.toDataURL().split(",")[1];
}

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: ["--disable-quic"],
});
try {
  const page = await browser.newPage();
  page.on("console", (message) => {
    if (message.type() !== "error") return;
    console.error(message.text());
    process.exitCode = 1;
  });
  // Modules need an origin. Every request is answered here, so none leaves the browser.
  await page.route("**", (route) => {
    const name = basename(route.request().url());
    if (name.endsWith(".png")) return route.fulfill({ path: name });
    const isScript = name.endsWith(".js");
    return route.fulfill(isScript ? { path: join(build, name) } : { contentType: "text/html" });
  });
  await page.goto("http://localhost/");
  for (const job of JSON.parse(readFileSync(0, "utf8"))) {
    writeFileSync(job.picture, await page.evaluate(draw, job), "base64");
  }
} finally {
  await browser.close();
}
