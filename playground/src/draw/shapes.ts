// The meshes of the solid preview. Each fits the unit sphere.

import { BufferAttribute, BufferGeometry, SphereGeometry, TorusKnotGeometry } from "three";
import { RoundedBoxGeometry } from "three/addons/geometries/RoundedBoxGeometry.js";
import type { State } from "../state/state.js";
import type { MeshData } from "../worker/mesh.js";

export type Shape = Exclude<State["mesh"], "file"> | MeshData;

/** A link may ask for a file that this browser was never given. */
export const shapeOf = ({ mesh }: State, file: MeshData | null): Shape =>
  mesh === "file" ? (file ?? "sphere") : mesh;

export function geometryOf(shape: Shape): BufferGeometry {
  switch (shape) {
    case "sphere":
      return new SphereGeometry(0.92, 128, 64);
    case "knot":
      return new TorusKnotGeometry(0.52, 0.22, 256, 48);
    case "cube":
      return new RoundedBoxGeometry(1.26, 1.26, 1.26, 6, 0.1);
    default:
      return new BufferGeometry()
        .setAttribute("position", new BufferAttribute(shape.positions, 3))
        .setAttribute("normal", new BufferAttribute(shape.normals, 3));
  }
}
