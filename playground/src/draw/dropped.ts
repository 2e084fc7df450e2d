// Files that the user gives the page.

import { signal } from "@preact/signals";
import { get, set } from "idb-keyval";
import { catalog } from "worley";
import { openLook } from "../state/look.js";
import { messageOf, notify } from "../state/notice.js";
import { newOwn } from "../state/saved.js";
import { INITIAL } from "../state/state.js";
import { state, update } from "../state/store.js";
import { Helper, Stopped } from "../worker/helper.js";
import type { MeshData } from "../worker/mesh.js";

/** A mesh is too large for a link, so the browser keeps it for the next reload. */
const STORED = "worley-playground-mesh";
const PATIENCE_SECONDS = 60;
const RECIPE_ENDING = /\.worley(\.txt)?$/i;

const reader = new Helper();

export const droppedMesh = signal<MeshData | null>(null);

export async function restoreMesh(): Promise<void> {
  droppedMesh.value ??= (await get<MeshData>(STORED).catch(() => null)) ?? null;
}

async function openRecipe(file: File): Promise<void> {
  const most = catalog.maxSourceBytes;
  if (file.size > most) throw new Error(`a recipe is at most ${most} bytes long`);
  const recipe = (await file.text()).replace(/\r\n?/g, "\n");
  const { look, seed } = state.value;
  const own = newOwn(file.name.replace(RECIPE_ENDING, ""));
  notify(null);
  openLook({ look, recipe, params: new Map(), seed, own });
}

async function openMesh(file: File): Promise<void> {
  reader.stop();
  notify(`Reading ${file.name}…`);
  const giveUp = (): void => reader.stop(new Error(`it took over ${PATIENCE_SECONDS} seconds`));
  const timer = setTimeout(giveUp, 1000 * PATIENCE_SECONDS);
  const mesh = await reader.run((jobs) => jobs.readMesh(file)).finally(() => clearTimeout(timer));
  reader.stop();
  const kept = await set(STORED, mesh).then(
    () => null,
    () => "This browser will not keep the mesh, so a reload will lose it.",
  );
  droppedMesh.value = mesh;
  update({ view: "looks", preview: "solid", mesh: "file", orbit: INITIAL.orbit });
  notify(kept);
}

/** Opens a mesh or a recipe, or says why not. */
export async function openFile(file: File | undefined): Promise<void> {
  if (file === undefined) return;
  try {
    await (RECIPE_ENDING.test(file.name) ? openRecipe(file) : openMesh(file));
  } catch (error) {
    if (!(error instanceof Stopped)) notify(`${file.name} can't be opened: ${messageOf(error)}.`);
  }
}
