"""Materials for other programs."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from worley import _worley
from worley._options import Edges, Pair, Shape, describes
from worley._recipes import Param, Recipe, load


@dataclass(frozen=True, eq=False)
class Material:
    """The files that `worley material` writes.

    Attributes:
        files: Each file's bytes, by name.
        import_settings: What to set in the program that the material is for, a line each.
    """

    files: dict[str, bytes] = field(repr=False)
    import_settings: list[str]

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Writes the files into a folder, which is made if need be. They replace their namesakes."""
        os.makedirs(folder, exist_ok=True)
        for name, contents in self.files.items():
            _worley.save(Path(folder, name), contents)


@describes(_worley.material_options())
def material(
    recipe: Recipe,
    shape: Shape | None = None,
    *,
    name: str | None = None,
    target: str | None = None,
    bits: int | None = None,
    antialias: int | None = None,
    frames: int | None = None,
    sheet: Pair | None = None,
    seeds: Pair | None = None,
    projection: str | None = None,
    edges: Edges | None = None,
    origin: Pair | None = None,
    seed: int = 0,
    phase: float = 0.0,
    endless: bool | None = None,
    threads: int | None = None,
    params: Mapping[str, Param] | None = None,
    **named_params: Param,
) -> Material:
    """A look's albedo, normal, height and other maps, as the files that another program wants.

    A `UserWarning` tells of a seam, or of a map that was scaled or clipped.

    Args:
        recipe: As for `render`, and so are `seed`, `phase`, `endless`, `threads` and parameters.
        shape: (y, x), or one number for a square. By default, 2048.
        name: What the files' names start with. By default, the look's or its file's.
        target: $target
        bits: $bits
        antialias: $antialias
        frames: $frames
        sheet: (rows, columns). $sheet
        seeds: (first, last). $seeds
        projection: $projection
        edges: $edges
        origin: (y, x). $origin

    >>> sorted(worley.material("mud", 64, target="godot").files)[:2]
    ['mud.tres', 'mud_albedo.png']
    """
    loaded = load(
        recipe,
        params,
        named_params,
        seed,
        phase,
        target=target,
        bits=bits,
        antialias=antialias,
        frames=frames,
        endless=endless,
        sheet=sheet,
        seeds=seeds,
        projection=projection,
        edges=edges,
        origin=origin,
    )
    if name is None:
        name = "material" if loaded[0] == "<text>" else Path(loaded[0]).stem
    files, import_settings = _worley.material(loaded, name, shape, threads)
    return Material(dict(files), import_settings)
