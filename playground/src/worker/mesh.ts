// Reads a dropped mesh. Only its shape is kept: no UVs, materials or textures.

import {
  Box3,
  type BufferGeometry,
  LoadingManager,
  Matrix3,
  Mesh,
  MeshBasicMaterial,
  type Object3D,
  Vector3,
} from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { OBJLoader } from "three/addons/loaders/OBJLoader.js";
import { STLLoader } from "three/addons/loaders/STLLoader.js";

const MAX_BYTES = 100e6;
const MAX_TRIANGLES = 2e6;

/** Separate triangles, within the unit sphere. */
export interface MeshData {
  name: string;
  positions: Float32Array;
  normals: Float32Array;
}

async function readGlb(file: File): Promise<Object3D> {
  const manager = new LoadingManager().setURLModifier(() => {
    throw new Error("it refers to another file");
  });
  const loader = new GLTFLoader(manager).register(() => ({
    name: "shape only",
    loadMaterial: async () => new MeshBasicMaterial(),
  }));
  return (await loader.parseAsync(await file.arrayBuffer(), "")).scene;
}

async function readStl(file: File): Promise<Object3D> {
  // Many programs leave an STL's normals zero.
  return new Mesh(new STLLoader().parse(await file.arrayBuffer()).deleteAttribute("normal"));
}

async function readObj(file: File): Promise<Object3D> {
  return new OBJLoader().parse((await file.text()).replace(/\r\n?/g, "\n"));
}

const READERS = new Map([
  ["glb", readGlb],
  ["stl", readStl],
  ["obj", readObj],
]);

export async function readMesh(file: File): Promise<MeshData> {
  const read = READERS.get(file.name.toLowerCase().replace(/.*\./, ""));
  if (read === undefined)
    throw new Error("it is not an OBJ, STL, GLB, PNG, JPEG, EXR or .worley file");
  if (file.size > MAX_BYTES) throw new Error(`it is over ${MAX_BYTES / 1e6} MB`);
  const scene = await read(file).catch((error: Error) => {
    const isCompressed = /draco|meshopt/i.test(error.message);
    throw new Error(
      isCompressed
        ? "it is compressed with Draco or meshopt"
        : `it is damaged (${error.message.slice(0, 120)})`,
    );
  });

  const meshes: Mesh[] = [];
  scene.updateMatrixWorld();
  scene.traverse((object) => object instanceof Mesh && meshes.push(object));
  const corners = ({ index, attributes }: BufferGeometry): number =>
    3 * Math.floor(((index ?? attributes.position)?.count ?? 0) / 3);
  const total = meshes.reduce((sum, mesh) => sum + corners(mesh.geometry), 0);
  if (total === 0) throw new Error("it has no triangles");
  if (total > 3 * MAX_TRIANGLES)
    throw new Error(`it has over ${MAX_TRIANGLES / 1e6} million triangles`);

  const [positions, normals] = [new Float32Array(3 * total), new Float32Array(3 * total)];
  const [vector, normalMatrix] = [new Vector3(), new Matrix3()];
  let at = 0;
  for (const { geometry, matrixWorld } of meshes) {
    if (!geometry.hasAttribute("normal")) geometry.computeVertexNormals();
    normalMatrix.getNormalMatrix(matrixWorld);
    for (let corner = 0; corner < corners(geometry); corner++, at += 3) {
      const index = geometry.index?.getX(corner) ?? corner;
      vector.fromBufferAttribute(geometry.getAttribute("position"), index);
      vector.applyMatrix4(matrixWorld).toArray(positions, at);
      vector.fromBufferAttribute(geometry.getAttribute("normal"), index);
      vector.applyNormalMatrix(normalMatrix).toArray(normals, at);
    }
  }
  return { name: file.name, positions: fitted(positions), normals };
}

function fitted(positions: Float32Array): Float32Array {
  const centre = new Box3().setFromArray(positions).getCenter(new Vector3()).toArray();
  const centred = positions.map((value, index) => value - (centre[index % 3] ?? 0));
  const corner = new Vector3();
  let radius = 0;
  for (let at = 0; at < centred.length; at += 3) {
    radius = Math.max(radius, corner.fromArray(centred, at).length());
  }
  if (!(radius > 0 && radius < Infinity))
    throw new Error("its corners are missing or all in one place");
  return centred.map((value) => value / radius);
}
