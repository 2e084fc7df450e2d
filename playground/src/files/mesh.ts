// The mesh that the user gave the page.

import { signal } from "@preact/signals";
import { get, set } from "idb-keyval";
import { notify } from "../state/notice.js";
import { INITIAL } from "../state/state.js";
import { update } from "../state/store.js";
import { Helper } from "../worker/helper.js";
import type { MeshData } from "../worker/mesh.js";

/** A mesh is too large for a link, so the browser keeps it for the next reload. */
const STORED = "worley-playground-mesh";
const PATIENCE_SECONDS = 60;

const reader = new Helper();

export const droppedMesh = signal<MeshData | null>(null);

export async function restoreMesh(): Promise<void> {
  droppedMesh.value ??= (await get<MeshData>(STORED).catch(() => null)) ?? null;
}

/** Gives a remark, if there is one. */
export async function openMesh(file: File): Promise<string | null> {
  reader.stop();
  notify(`Reading ${file.name}…`);
  const giveUp = (): void => reader.stop(new Error(`it took over ${PATIENCE_SECONDS} seconds`));
  const timer = setTimeout(giveUp, 1000 * PATIENCE_SECONDS);
  const mesh = await reader.run((jobs) => jobs.readMesh(file)).finally(() => clearTimeout(timer));
  reader.stop();
  const remark = await set(STORED, mesh).then(
    () => null,
    () => "This browser will not keep the mesh, so a reload will lose it.",
  );
  droppedMesh.value = mesh;
  update({ view: "looks", preview: "solid", mesh: "file", orbit: INITIAL.orbit });
  return remark;
}
