// node tint.mjs FILE...: prints Tint's errors and warnings for each file, as JSON.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";

// Only `require` looks in NODE_PATH.
const { create } = await import(pathToFileURL(createRequire(import.meta.url).resolve("webgpu")));
const gpu = create(["backend=null"]);
const device = await (await gpu.requestAdapter()).requestDevice();
// The same errors are in the messages below.
device.pushErrorScope("validation");

const report = {};
for (const file of process.argv.slice(2)) {
  const module = device.createShaderModule({ code: readFileSync(file, "utf8") });
  const { messages } = await module.getCompilationInfo();
  report[file] = messages.map(({ type, lineNum, message }) => `${lineNum}: ${type}: ${message}`);
}
// Dawn keeps the process alive.
process.stdout.write(JSON.stringify(report), () => process.exit());
