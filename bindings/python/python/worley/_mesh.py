"""Looks on meshes."""

from __future__ import annotations

import os
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from worley import _worley
from worley._options import Array
from worley._recipes import Param, Recipe, load


class HasFaces(Protocol):
    """Anything like trimesh's `Trimesh`."""

    @property
    def vertices(self) -> ArrayLike: ...
    @property
    def faces(self) -> ArrayLike: ...


Model: TypeAlias = str | os.PathLike[str] | tuple[ArrayLike, ArrayLike] | HasFaces


@dataclass(frozen=True, eq=False)
class Mesh:
    """Triangles that wear a look.

    Attributes:
        vertices: Rows of (x, y, z).
        faces: Rows of three indices into `vertices`.
        colors: Linear RGB from 0 to 1, for each vertex.
        normals: A unit vector for each vertex, or no rows if faces are best shaded flat.
        limited: Whether the look had more detail than `triangles` allowed.
    """

    vertices: NDArray[np.float32]
    faces: NDArray[np.uint32]
    colors: NDArray[np.float32]
    normals: NDArray[np.float32]
    limited: bool

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a .glb, a .ply, or a .stl, which holds no colours."""
        arrays = self.vertices, self.faces, self.colors, self.normals
        _worley.save(Path(path), _worley.mesh_file(Path(path), *arrays))


def mesh(
    recipe: Recipe,
    model: Model,
    *,
    displace: float | str | None = None,
    scale: float | str = "100%",
    triangles: int = 1_000_000,
    output: str | None = None,
    seed: int = 0,
    phase: float = 0.0,
    endless: bool | None = None,
    threads: int | None = None,
    params: Mapping[str, Param] | None = None,
    **named_params: Param,
) -> Mesh:
    """Puts a look on a model with no UVs, subdividing it where the look changes.

    Args:
        recipe: As for `render`.
        model: The path of a .obj, .stl, .ply or .glb; (vertices, faces); or an object with those.
        displace: The depth of the look's height: in the model's units, or as "2%" of its size.
        scale: The size of one tile of the look, in the same way.
        triangles: Subdivision stops at this many.
        output: The output that colours the vertices. By default, `color`.
        seed: Picks the pattern.
        phase: Where an animation is in its loop from 0 to 1.
        endless: Takes the period away, so that a large model shows no repeats.
        threads: The most threads to use. By default, every core.
        params: The recipe's parameters, which may be given as keywords too.

    >>> triangle = np.eye(3), [[0, 1, 2]]
    >>> mud = worley.mesh("mud", triangle, displace="2%", triangles=1000, plates=3)
    >>> mud.limited, mud.colors.shape == mud.vertices.shape
    (True, True)
    """
    loaded = load(recipe, params, named_params, seed, phase, endless=endless)
    options = (displace, scale, triangles, output, threads)
    arrays, limited, notes = _worley.mesh(loaded, _native(model), options)
    for note in notes:
        warnings.warn(f"{model}: {note}", stacklevel=2)
    return Mesh(*arrays, limited)


def _native(model: Model) -> tuple[Path, bytes] | tuple[Array, Array]:
    if isinstance(model, str | os.PathLike):
        path, limit = Path(model), _worley.most_mesh_bytes()
        if path.stat().st_size > limit:
            raise ValueError(f"model: {path} is over the limit of {limit} bytes")
        return path, path.read_bytes()
    if isinstance(model, Sequence) and len(model) == 2:
        vertices, faces = map(np.asarray, model)
    elif hasattr(model, "vertices") and hasattr(model, "faces"):
        vertices, faces = np.asarray(model.vertices), np.asarray(model.faces)
    else:
        raise TypeError(f"model: must be a path or (vertices, faces), not {type(model).__name__}")
    if vertices.ndim != 2 or faces.ndim != 2:
        raise ValueError("model: vertices and faces must each be rows of three numbers")
    if faces.dtype.kind not in "iu" or not ((faces >= 0) & (faces < len(vertices))).all():
        raise ValueError(f"model: faces must be whole numbers from 0 to {len(vertices) - 1}")
    return vertices.astype(np.float32), faces.astype(np.uint32)
