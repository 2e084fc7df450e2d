import { useSignal } from "@preact/signals";
import { type JSX, render } from "preact";
import { droppedMesh, restoreMesh } from "../files/mesh.js";
import { openFiles } from "../files/open.js";
import { followImages } from "../state/images.js";
import { notify } from "../state/notice.js";
import { followSaved } from "../state/saved.js";
import { VIEWS } from "../state/state.js";
import { canRedo, canUndo, followAddress, redo, state, undo, update } from "../state/store.js";
import { progress } from "../takeaway/download.js";
import { ExportDialog } from "./export.js";
import { CopyButton, choicesOf, IconButton, Segments } from "./fields.js";
import { Gallery } from "./gallery.js";
import { Icon } from "./icons.js";
import { historyKey } from "./keys.js";
import { LookPanel } from "./look-panel.js";
import { NoisePanel } from "./noise-panel.js";
import { explainLinks, linkToShare } from "./sharing.js";
import { Stage } from "./stage.js";

/** A download goes on after its dialog is closed. */
const Baking = (): JSX.Element | null =>
  progress.value === null ? null : <progress aria-label="Download" value={progress.value} />;

function App(): JSX.Element {
  const isExporting = useSignal(false);
  const { view } = state.value;
  const setExporting = (isOpen: boolean) => (): void => {
    isExporting.value = isOpen;
  };
  return (
    <>
      <header class="bar">
        <h1>
          <Icon name="logo" />
          <span class="words">worley</span>
        </h1>
        <Segments
          label="View"
          choices={choicesOf(VIEWS)}
          value={view}
          onChange={(view) => update({ view })}
        />
        <div class="commands">
          <IconButton icon="undo" label="Undo" disabled={!canUndo.value} onClick={undo} />
          <IconButton icon="redo" label="Redo" disabled={!canRedo.value} onClick={redo} />
          <CopyButton
            icon="link"
            label="Copy link"
            text={linkToShare}
            onFailure={() =>
              notify("The clipboard is closed to this page. Copy the link from the address bar.")
            }
          />
          <button type="button" class="primary" onClick={setExporting(true)}>
            <Icon name="download" />
            <span class="words">Export</span>
          </button>
        </div>
        {!isExporting.value && <Baking />}
      </header>
      <main>
        <Stage />
        <Gallery />
        {view === "looks" ? <LookPanel /> : <NoisePanel />}
      </main>
      {isExporting.value && <ExportDialog onClose={setExporting(false)} />}
    </>
  );
}

/** One history serves the sliders, the camera and the editor. */
function onKey(event: KeyboardEvent): void {
  const action = historyKey(event);
  if (action === null || document.querySelector("dialog")) return;
  event.preventDefault();
  ({ undo, redo })[action]();
}

function acceptFiles(): void {
  const onDrag = (event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    // Otherwise the browser would leave for the file, or the editor paste it.
    event.preventDefault();
    event.stopPropagation();
    document.body.classList.toggle("dropping", event.type === "dragover");
    if (event.type !== "drop") return;
    const row = event.target instanceof Element ? event.target.closest("[data-image]") : null;
    void openFiles([...event.dataTransfer.files], row?.getAttribute("data-image") ?? undefined);
  };
  for (const type of ["dragover", "dragleave", "drop"] as const)
    addEventListener(type, onDrag, true);
}

export async function start(): Promise<void> {
  followSaved();
  await followImages();
  followAddress();
  explainLinks();
  addEventListener("keydown", onKey);
  acceptFiles();
  document.getElementById("unstarted")?.remove();
  render(<App />, document.body.appendChild(document.createElement("div")));
  await restoreMesh();
  const { mesh, preview } = state.value;
  if (preview === "solid" && mesh === "file" && droppedMesh.value === null) {
    notify("A link does not hold its mesh. Drop the file on the page to see it.");
  }
}
