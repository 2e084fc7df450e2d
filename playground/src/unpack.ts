// The page's only plain script. It inflates the real one, which would not fit in 2 MB as text.

async function unpack(): Promise<void> {
  const text = atob(document.getElementById("packed")?.textContent ?? "");
  const bytes = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
  const inflated = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const headers = { "Content-Type": "text/javascript" };
  const src = URL.createObjectURL(await new Response(inflated, { headers }).blob());
  document.body.append(Object.assign(document.createElement("script"), { src }));
}

void unpack();
