"""The points that the cells grow from."""

from __future__ import annotations

from typing import TYPE_CHECKING, overload

from worley import _worley
from worley._options import Array, Pattern, PerAxis, Shape, Values, lists_options

if TYPE_CHECKING:
    from typing_extensions import Unpack

    class Box(Pattern, total=False):
        shape: Shape | None
        origin: PerAxis | None
        tile: bool
        outer: bool


@overload
def points(cells: PerAxis = ..., *, value: str = ..., **options: Unpack[Box]) -> Array: ...
@overload
def points(cells: PerAxis = ..., *, value: Values, **options: Unpack[Box]) -> tuple[Array, ...]: ...
@lists_options
def points(
    cells: PerAxis = 8,
    *,
    shape: Shape | None = None,
    origin: PerAxis | None = None,
    tile: bool = False,
    outer: bool = False,
    value: str | Values = "position",
    **pattern: Unpack[Pattern],
) -> Array | tuple[Array, ...]:
    """Every point from `origin` up to `origin + cells`, exactly, as rows of (x, y[, z[, w]]).

    Row `n` is the point of the cell with label `n`, given the same options as `noise`.

    Args:
        cells: Cells along each axis, in NumPy's order. One number is a square, unless `shape` or
            `origin` says otherwise.
        shape: Takes the box that `noise` covers with this shape.
        origin: The lowest corner, in NumPy's order.
        tile: Whether the pattern repeats, with `cells` as its period.
        outer: Appends the points around an untiled box. Their cells reach into it, and have the
            labels after its own.
        value: "position"; "id"; "weight", the squared radius that `variety` gives; "size", about
            how wide the cell is; or "has_cell", which is False where heavier points leave none.
            Several give a tuple.

    >>> worley.points(cells=(1, 2), jitter=0).tolist()
    [[0.5, 0.5], [1.5, 0.5]]
    >>> labels = worley.noise((32, 32, 32), cells=4, value="label", tile=True)
    >>> worley.points(cells=4, shape=labels.shape, tile=True)[labels].shape
    (32, 32, 32, 3)
    """
    return _worley.points(shape, (cells, origin, tile), outer, value, pattern)
