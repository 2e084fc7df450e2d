// Starts the WebAssembly. It is carried inside the script, so that no bundler has to be told of it.

import deflated from "deflated:worley_wasm_bg.wasm";
import { inflateSync } from "fflate";
import { initSync } from "../generated/worley_wasm.js";

initSync({ module: inflateSync(deflated) });

export * from "../generated/worley_wasm.js";
