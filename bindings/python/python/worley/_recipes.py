"""Looks and recipes."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from worley import _worley
from worley._noise import as_rows
from worley._options import Edges, Pair, Shape, Values, describes

if TYPE_CHECKING:
    from worley._worley import _Recipe


@dataclass(frozen=True)
class Source:
    """A recipe's text, with the files that its `use` and `look` may read. Text alone reads none.

    Args:
        text: The recipe.
        files: Each file's text by its path, such as "lib/shapes.worley"; or the folder that the
            recipe's paths start from.

    >>> files = {"shapes.worley": "fn disc(c) = step(c.f1, 0.3)"}
    >>> text = 'use "shapes.worley"; out mask = disc(cells(p, count: 4))'
    >>> list(worley.render(worley.Source(text, files), 16))
    ['mask']
    """

    text: str
    files: Mapping[str, str] | str | os.PathLike[str]


Recipe: TypeAlias = str | os.PathLike[str] | Source
Param: TypeAlias = float | str | bytes | os.PathLike[str] | NDArray[Any]
_Reader: TypeAlias = Callable[[str], bytes]

# Far over the limit on a recipe's length, which the parser then reports.
_MOST_BYTES = 1 << 20


@overload
def looks() -> dict[str, str]: ...
@overload
def looks(name: str) -> str: ...
def looks(name: str | None = None) -> dict[str, str] | str:
    """Each built-in look's name and summary, or the source of the one that is named.

    >>> "mud" in worley.looks()
    True
    >>> "param plates" in worley.looks("mud")
    True
    """
    return dict(_worley.looks()) if name is None else _worley.look_source(name)


@describes(_worley.render_options())
def render(
    recipe: Recipe,
    shape: Shape | None = None,
    *,
    seed: int = 0,
    phase: float = 0.0,
    endless: bool | None = None,
    output: str | Values | None = None,
    antialias: int | None = None,
    tiles: float = 1.0,
    sheet: Pair | None = None,
    seeds: Pair | None = None,
    projection: str | None = None,
    edges: Edges | None = None,
    origin: Pair | None = None,
    threads: int | None = None,
    params: Mapping[str, Param] | None = None,
    **named_params: Param,
) -> dict[str, NDArray[np.float32]]:
    """Each output of a look or a recipe, by name, as an array that tiles.

    An output with several channels has them as its last axis. Colours are linear RGB, unlit.
    With `set alpha`, the opacity is one more output, and colours are not multiplied by it.
    If an output doesn't tile, a `UserWarning` says so.

    Args:
        recipe: A look's name, the path of a .worley file, a recipe's text, or a `Source`.
        shape: (y, x) or (z, y, x). By default (1024, 1024), or the recipe's own volume.
        seed: Picks the pattern.
        phase: Where an animation is in its loop from 0 to 1.
        endless: Takes the period away, so that the look goes on without repeating.
        output: The outputs to compute. By default, all.
        antialias: $antialias
        tiles: $tiles
        sheet: (rows, columns). $sheet
        seeds: (first, last). $seeds
        projection: $projection
        edges: $edges
        origin: (y, x). $origin
        threads: The most threads to use. By default, every core.
        params: The recipe's parameters: numbers, colours such as "#86603c", or images. They may
            be given as keywords too, unless an argument above has the same name. An image is the
            path or bytes of a PNG, JPEG or EXR, or an array (y, x) or (y, x, channel): of floats
            in linear light, or of uint8 or uint16 in sRGB.

    >>> maps = worley.render("mud", (64, 128), plates=8)
    >>> maps["height"].shape, maps["color"].shape
    ((64, 128), (64, 128, 3))
    """
    loaded = load(
        recipe,
        params,
        named_params,
        seed,
        phase,
        endless=endless,
        sheet=sheet,
        seeds=seeds,
        projection=projection,
        edges=edges,
        origin=origin,
    )
    options = {"antialias": antialias, "tiles": tiles}
    return _worley.render(loaded, shape, output, options, threads)


def render_at(
    recipe: Recipe,
    positions: ArrayLike,
    /,
    *,
    seed: int = 0,
    phase: float = 0.0,
    endless: bool | None = None,
    output: str | Values | None = None,
    threads: int | None = None,
    params: Mapping[str, Param] | None = None,
    **named_params: Param,
) -> dict[str, NDArray[np.float32]]:
    """As `render`, at any positions: the last axis is (x, y) or (x, y, z), in tiles.

    Each output has the shape of the positions' other axes, and then any channels.

    >>> maps = worley.render_at("mud", [[0.1, 0.2, 0.3], [0.5, 0.5, 0.5]], plates=8)
    >>> maps["height"].shape, maps["color"].shape
    ((2,), (2, 3))
    """
    rows, axes = as_rows(positions, np.float32, most=3)
    loaded = load(recipe, params, named_params, seed, phase, endless=endless)
    return _worley.render_at(loaded, rows, axes, output, threads)


def load(
    recipe: Recipe,
    params: Mapping[str, Param] | None,
    named_params: dict[str, Param],
    seed: int,
    phase: float,
    **keywords: object,
) -> _Recipe:
    """A recipe and its inputs, as the extension takes them."""
    if not isinstance(params, Mapping | None):
        raise TypeError(f"params: must be a dict, not {type(params).__name__}")
    given = {**(params or {}), **named_params}
    values = {name: _pixels(name, value) for name, value in given.items()}
    return *_name_source_and_reader(recipe), values, seed, phase, keywords


def _pixels(name: str, value: Param) -> Param:
    """An array that could be an image as the extension takes it, and anything else as it is."""
    if not isinstance(value, np.ndarray) or value.ndim not in (2, 3):
        return value
    if value.dtype.kind in "fb":
        dtype = np.dtype(np.float32)
    elif value.dtype.kind == "u" and value.itemsize <= 2:
        dtype = value.dtype.newbyteorder("=")
    else:
        raise TypeError(f"{name}: an image must be floats, uint8 or uint16, not {value.dtype}")
    if value.ndim == 3 and value.shape[2] > 4:
        raise ValueError(f"{name}: must be (y, x, channel) with 1 to 4 channels, not {value.shape}")
    return np.require(np.atleast_3d(value), dtype, ["C_CONTIGUOUS", "ALIGNED"])


def _name_source_and_reader(recipe: Recipe) -> tuple[str, bytes | None, _Reader | None]:
    if isinstance(recipe, Source):
        return "<text>", _encode("text", recipe.text), _reader(recipe.files)
    if isinstance(recipe, str):
        # Every recipe has an `out name = ...`.
        if "\n" in recipe or ("=" in recipe and not recipe.endswith(".worley")):
            return "<text>", _encode("recipe", recipe), None
        if recipe in looks() or not (set(recipe) & set("./\\") or os.path.isfile(recipe)):
            return recipe, None, None
    elif not isinstance(recipe, os.PathLike):
        raise TypeError(f"recipe: must be a name, a path or text, not {type(recipe).__name__}")
    name = os.fsencode(recipe).decode(errors="replace")
    return name, _read(recipe), _reader(os.path.dirname(os.fsdecode(recipe)))


def _reader(files: Mapping[str, str] | str | os.PathLike[str]) -> _Reader:
    if isinstance(files, str | os.PathLike):
        return lambda path: _read(Path(files, path))
    if not isinstance(files, Mapping):
        raise TypeError(f"files: must be a dict or a folder, not {type(files).__name__}")

    def look_up(path: str) -> bytes:
        if path not in files:
            raise FileNotFoundError("it is not among the files given")
        return _encode(path, files[path])

    return look_up


def _read(path: str | os.PathLike[str]) -> bytes:
    with open(path, "rb") as file:
        return file.read(_MOST_BYTES)


def _encode(name: str, text: str) -> bytes:
    if not isinstance(text, str):
        raise TypeError(f"{name}: must be a string, not {type(text).__name__}")
    return text.encode(errors="replace")
