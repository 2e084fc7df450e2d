// Prints, as JSON, what gltf-validator makes of a .glb, or ktx-parse of a .ktx2.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

// Unlike `import`, this looks in NODE_PATH, where `cargo xtask test` installs the readers.
const require = createRequire(import.meta.url);
const path = process.argv[2];
const bytes = new Uint8Array(readFileSync(path));

if (path.endsWith(".glb")) {
  console.log(JSON.stringify(await require("gltf-validator").validateBytes(bytes)));
} else {
  const texture = require("ktx-parse").read(bytes);
  const levels = texture.levels.map(({ levelData }) => Buffer.from(levelData).toString("base64"));
  console.log(JSON.stringify({ ...texture, levels }));
}
