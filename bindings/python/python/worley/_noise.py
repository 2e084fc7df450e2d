"""Noise on grids and at points."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from typing import TYPE_CHECKING, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from worley import _worley
from worley._options import Array, Edges, Pattern, PerAxis, Shape, Slopes, Values, lists_options

if TYPE_CHECKING:
    from typing_extensions import Unpack

    class Options(Pattern, total=False):
        cells: PerAxis
        origin: PerAxis | None
        tile: bool
        slope: Slopes
        range: tuple[float, float] | None
        invert: bool
        threads: int | None

    class GridOptions(Options, total=False):
        edges: Edges


_SINGLE, _DOUBLE = np.dtype(np.float32), np.dtype(np.float64)


@overload
def noise(
    shape: Shape, *, value: str = ..., out: Array | None = ..., **options: Unpack[GridOptions]
) -> Array: ...
@overload
def noise(
    shape: Shape,
    *,
    value: Values,
    out: Sequence[Array] | None = ...,
    **options: Unpack[GridOptions],
) -> tuple[Array, ...]: ...
@lists_options
def noise(
    shape: Shape,
    *,
    cells: PerAxis = 8,
    origin: PerAxis | None = None,
    tile: bool = False,
    edges: Edges = "inside",
    value: str | Values = "f1",
    slope: Slopes = None,
    range: tuple[float, float] | None = None,
    invert: bool = False,
    out: Array | Sequence[Array] | None = None,
    threads: int | None = None,
    **pattern: Unpack[Pattern],
) -> Array | tuple[Array, ...]:
    """Cellular noise on a grid of 2, 3 or 4 axes.

    Sample `i` of an axis lies at `origin + (i + 0.5) * cells / shape`, in cells.

    Args:
        shape: Samples along each axis: (y, x), (z, y, x) or (w, z, y, x). One number is a square.
        cells: Cells across the last axis, which keeps them square, or along each axis.
        origin: The lowest corner, in cells. Extra leading coordinates take a slice.
        tile: Whether the pattern repeats, with `cells` as its period.
        edges: With "shared", the outermost samples lie on the box's border, as a terrain's do.
        value: "f1" to "f4", "f2-f1", "f1*f2", "edge", "round", "smooth", "random" or "size", as
            float32; or "id", "neighbor", "crack", "second" or "label", as uint32. Several give a
            tuple. A label is a row of `worley.points`. Without `tile`, cells that reach in from
            outside the box come after its own, as in `worley.points(..., outer=True)`.
        slope: "x", "y", "z" or "w" gives a distance's derivative along that axis, per cell. For
            several values it may be an axis, or None, for each. They share one search.
        range: The two values that become 0 and 1. Without it, distances are in cells.
        invert: Whether the result is then taken from 1.
        out: An array to fill, or one for each value.
        threads: The most threads to use. By default, large arrays use every core.

    >>> edge, ids = worley.noise((64, 128), cells=4, tile=True, value=("edge", "id"))
    >>> len(np.unique(ids))
    8
    """
    request = (value, slope, range, invert, threads)
    return _worley.noise(shape, edges, (cells, origin, tile), request, pattern, out)


@overload
def sample(
    points: ArrayLike, /, *, value: str = ..., out: Array | None = ..., **options: Unpack[Options]
) -> Array: ...
@overload
def sample(
    points: ArrayLike,
    /,
    *,
    value: Values,
    out: Sequence[Array] | None = ...,
    **options: Unpack[Options],
) -> tuple[Array, ...]: ...
@lists_options
def sample(
    positions: ArrayLike,
    /,
    *,
    cells: PerAxis | None = None,
    origin: PerAxis | None = None,
    tile: bool = False,
    value: str | Values = "f1",
    slope: Slopes = None,
    range: tuple[float, float] | None = None,
    invert: bool = False,
    out: Array | Sequence[Array] | None = None,
    threads: int | None = None,
    **pattern: Unpack[Pattern],
) -> Array | tuple[Array, ...]:
    """Cellular noise at points of shape (..., D), as an array of shape (...).

    The D columns are x, y and perhaps z and w, in cells. A point that is NaN or over 2e9 cells
    from the origin gets NaN.

    `cells` and `origin` neither scale nor move the points. They give the period of a `tile`, and
    the box that "label" numbers and a density covers. The other arguments are as for `noise`.

    >>> f1, edge = worley.sample([[0.5, 0.5], [2.5, 0.75]], value=("f1", "edge"), jitter=0)
    >>> f1.tolist(), edge.tolist()
    ([0.0, 0.25], [0.5, 0.25])
    """
    request = (value, slope, range, invert, threads)
    result = _worley.sample(as_points(positions), (cells, origin, tile), request, pattern, out)
    has_box = "label" in value or pattern.get("density") is not None
    if (origin is not None or (cells is not None and not tile)) and not has_box:
        name, use = ("cells", "tile=True or ") if origin is None else ("origin", "")
        message = f"points are in cells already, so {name} matters only with {use}value='label'"
        warnings.warn(message, stacklevel=2)
    return result


def as_rows(positions: ArrayLike, dtype: DTypeLike, most: int = 4) -> tuple[Array, tuple[int, ...]]:
    """Positions of 2 to `most` coordinates as rows of `dtype`, and the shape that they came in."""
    array = as_points(positions, "positions")
    if array.ndim == 0 or not 2 <= array.shape[-1] <= most:
        lengths = "2, 3 or 4" if most == 4 else "2 or 3"
        raise ValueError(f"positions: must end in an axis of {lengths}, not be {array.shape}")
    return array.astype(dtype, copy=False).reshape(-1, array.shape[-1]), array.shape[:-1]


def as_points(points: ArrayLike, name: str = "points") -> Array:
    """One aligned block of float32 if that is what `points` holds, and otherwise of float64."""
    try:
        array = np.asarray(points)
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None
    if array.dtype.kind not in "fiub":
        raise TypeError(f"{name}: must be real numbers, not {array.dtype}")
    if array is not points and isinstance(points, np.ma.MaskedArray):
        array = np.where(points.mask, np.nan, array)
    array = np.asarray(array, _SINGLE if array.dtype == _SINGLE else _DOUBLE, "C")
    return array if array.flags.aligned else array.copy()
