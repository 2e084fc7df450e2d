// The page's only plain script. It inflates the real one, which would make the page too large.

import { fromText } from "./septets.js";

async function unpack(): Promise<void> {
  const packed = document.getElementById("packed");
  const bytes = fromText(packed?.textContent ?? "", Number(packed?.dataset.length));
  const inflated = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const headers = { "Content-Type": "text/javascript" };
  const src = URL.createObjectURL(await new Response(inflated, { headers }).blob());
  document.body.append(Object.assign(document.createElement("script"), { src }));
}

void unpack();
