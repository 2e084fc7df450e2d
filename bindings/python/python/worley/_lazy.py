"""A grid that is computed only where it is read."""

from __future__ import annotations

import copy
import math
import operator
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from numpy.typing import DTypeLike

from worley import _worley
from worley._options import Array, Edges, Pattern, PerAxis, Shape, lists_options

if TYPE_CHECKING:
    from typing_extensions import Unpack


@lists_options
def lazy(
    shape: Shape,
    *,
    cells: PerAxis = 8,
    origin: PerAxis | None = None,
    tile: bool = False,
    edges: Edges = "inside",
    value: str = "f1",
    slope: str | None = None,
    range: tuple[float, float] | None = None,
    invert: bool = False,
    threads: int | None = 1,
    **pattern: Unpack[Pattern],
) -> Lazy:
    """What `noise` would give, as an object that computes only the slices asked of it.

    It pickles to a few hundred bytes, so `dask.array.from_array` takes it. The arguments are as
    for `noise`, but it has one value, and uses one thread unless told otherwise, because a
    scheduler reads many slices at once.

    >>> huge = worley.lazy((20_000,) * 3, cells=500)
    >>> huge[10_000, :256, ::100].shape
    (256, 200)
    """
    if not isinstance(value, str):
        raise TypeError(f"value: a lazy array has one value, so must be a string, not {value!r}")
    request = (value, slope, range, invert, threads)
    return Lazy(shape, edges, (cells, origin, tile), request, pattern)


class Lazy:
    """A read-only array of noise, made by `lazy`.

    An index may hold integers, slices, `...`, `None`, and one list of integers or booleans.
    """

    def __init__(self, *arguments: Any) -> None:
        self._field = _worley.Field(*arguments)
        # A copy, so that a list which the caller later changes can't alter what is pickled.
        self._arguments = copy.deepcopy(arguments)
        self.shape: tuple[int, ...] = tuple(self._field.shape)
        self.ndim: int = len(self.shape)
        self.size: int = math.prod(self.shape)
        self.dtype: np.dtype[Any] = self._field.read([np.arange(0)] * self.ndim).dtype
        self.nbytes: int = self.size * self.dtype.itemsize

    def __len__(self) -> int:
        return self.shape[0]

    def __repr__(self) -> str:
        return f"<worley.Lazy of shape {self.shape}, {self.dtype}>"

    def __reduce__(self) -> tuple[type[Lazy], tuple[Any, ...]]:
        return Lazy, self._arguments

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        if copy is False:
            raise ValueError("a lazy array has no memory to share, so it must be copied")
        return np.asarray(self[...], dtype)

    def __getitem__(self, key: Any) -> Array:
        items = key if isinstance(key, tuple) else (key,)
        ellipses = sum(item is ... for item in items)
        named = sum(item is not None for item in items) - ellipses
        if ellipses > 1 or named > self.ndim:
            raise IndexError(f"too many indices for an array of {self.ndim} axes")

        # Compute a block with every axis kept. NumPy then drops, adds and moves axes by its rules.
        indices: list[Array] = []
        in_block: list[Any] = []
        for item in items if ellipses or named == self.ndim else (*items, ...):
            if item is ...:
                indices += map(np.arange, self.shape[len(indices) :][: self.ndim - named])
            elif item is not None:
                wanted, item = _along(len(indices), self.shape[len(indices)], item)
                indices.append(wanted)
            in_block.append(item)
        if sum(isinstance(item, np.ndarray) for item in in_block) > 1:
            raise IndexError("only one index may be a list; worley.sample takes any points")
        try:
            block = self._field.read(indices)
        except BaseException:
            # Once a density's function has raised, if only for Ctrl-C, its field is of no more use.
            if callable(self._arguments[-1].get("density")):
                self._field = _worley.Field(*self._arguments)
            raise
        return cast(Array, block[tuple(in_block)])


def _along(axis: int, length: int, item: Any) -> tuple[Array, slice | int | Array]:
    """The indices that `item` picks on an axis, and what picks the same from just those."""
    if isinstance(item, slice):
        return np.arange(*item.indices(length), dtype=np.int64), slice(None)
    picked = np.asarray(item)
    if picked.dtype == bool and picked.shape == (length,):
        picked = np.flatnonzero(picked)
    if picked.dtype.kind not in "iu" and (picked.size or picked.dtype == bool):
        raise IndexError(f"axis {axis} takes an integer, a slice or a list, not {item!r}")
    for end in (picked.min(), picked.max()) if picked.size else ():
        if not -length <= operator.index(end) < length:
            raise IndexError(f"index {end} is out of bounds for axis {axis} with size {length}")
    wanted = picked.astype(np.int64).ravel() % max(length, 1)
    return wanted, np.arange(picked.size).reshape(picked.shape) if picked.ndim else 0
