"""Looks and recipes."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, TypeAlias, overload

import numpy as np
from numpy.typing import NDArray

from worley import _worley
from worley._options import Shape, Values, describes_render_options

if TYPE_CHECKING:
    from worley._worley import _Recipe

Recipe: TypeAlias = str | os.PathLike[str]
Param: TypeAlias = float | str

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


@describes_render_options
def render(
    recipe: Recipe,
    shape: Shape | None = None,
    *,
    seed: int = 0,
    phase: float = 0.0,
    output: str | Values | None = None,
    antialias: int | None = None,
    tiles: float = 1.0,
    threads: int | None = None,
    params: Mapping[str, Param] | None = None,
    **named_params: Param,
) -> dict[str, NDArray[np.float32]]:
    """Each output of a look or a recipe, by name, as an array that tiles.

    An output with several channels has them as its last axis. Colours are linear RGB, unlit.
    If an output doesn't tile, a `UserWarning` says so.

    Args:
        recipe: A look's name, the path of a .worley file, or a recipe's text.
        shape: (y, x) or (z, y, x). By default (1024, 1024), or the recipe's own volume.
        seed: Picks the pattern.
        phase: Where an animation is in its loop from 0 to 1.
        output: The outputs to compute. By default, all.
        antialias: $antialias
        tiles: $tiles
        threads: The most threads to use. By default, every core.
        params: The recipe's parameters: numbers, or colours such as "#86603c". They may be
            given as keywords too, unless an argument above has the same name.

    >>> maps = worley.render("mud", (64, 128), plates=8)
    >>> maps["height"].shape, maps["color"].shape
    ((64, 128), (64, 128, 3))
    """
    loaded = load(recipe, params, named_params, seed, phase)
    return _worley.render(loaded, shape, output, {"antialias": antialias, "tiles": tiles}, threads)


def load(
    recipe: Recipe,
    params: Mapping[str, Param] | None,
    named_params: dict[str, Param],
    seed: int,
    phase: float,
) -> _Recipe:
    """A recipe and its inputs, as the extension takes them."""
    if not isinstance(params, Mapping | None):
        raise TypeError(f"params: must be a dict, not {type(params).__name__}")
    return *_name_and_source(recipe), {**(params or {}), **named_params}, seed, phase


def _name_and_source(recipe: Recipe) -> tuple[str, bytes | None]:
    if isinstance(recipe, str):
        # Every recipe has an `out name = ...`.
        if "\n" in recipe or ("=" in recipe and not recipe.endswith(".worley")):
            return "<text>", recipe.encode(errors="replace")
        if recipe in looks() or not (set(recipe) & set("./\\") or os.path.isfile(recipe)):
            return recipe, None
    elif not isinstance(recipe, os.PathLike):
        raise TypeError(f"recipe: must be a name, a path or text, not {type(recipe).__name__}")
    with open(recipe, "rb") as file:
        return os.fsencode(recipe).decode(errors="replace"), file.read(_MOST_BYTES)
