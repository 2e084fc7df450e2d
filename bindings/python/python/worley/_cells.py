"""Cells as polygons, as outlines to cut, and as regions that blend."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from worley import _worley
from worley._noise import as_points
from worley._options import Array, Pattern, PerAxis, Shape, lists_options

if TYPE_CHECKING:
    from typing_extensions import Unpack

Length: TypeAlias = float | str


@dataclass(frozen=True, eq=False)
class Polygons:
    """The cells of the points in a box. Item `i` is the corners of the cell of `points[i]`.

    Attributes:
        points: Rows of (x, y): one for each polygon, and then some from around the box.
        ids: Each point's id.
        corners: Rows of (x, y), which neighbours share.
        starts: Polygon `i` has the sides `starts[i]:starts[i + 1]` of the next two.
        side_corners: The corner that each side starts from.
        side_neighbors: The point across each side.
    """

    points: NDArray[np.float64]
    ids: NDArray[np.uint32]
    corners: NDArray[np.float64]
    starts: NDArray[np.int32]
    side_corners: NDArray[np.int32]
    side_neighbors: NDArray[np.int32]

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, index: int) -> NDArray[np.float64]:
        return self.corners[self.side_corners[self._sides(index)]]

    def __iter__(self) -> Iterator[NDArray[np.float64]]:
        return (self[index] for index in range(len(self)))

    def neighbors(self, index: int) -> NDArray[np.int32]:
        """The index in `points` of the cell across each side of a polygon."""
        return self.side_neighbors[self._sides(index)]

    def _sides(self, index: int) -> slice:
        return slice(self.starts[:-1][index], self.starts[1:][index])


@lists_options
def polygons(
    cells: PerAxis = 8,
    *,
    origin: PerAxis | None = None,
    tile: bool = False,
    **pattern: Unpack[Pattern],
) -> Polygons:
    """The whole cell of each of `worley.points`, exactly. It must be Euclidean and unwarped.

    >>> cells = worley.polygons(cells=2, jitter=0)
    >>> len(cells), sorted(cells[0].tolist())
    (4, [[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]])
    """
    table, corners, lists = _worley.polygons((cells, origin, tile), pattern)
    return Polygons(*table, corners, *lists)


class Outline:
    """The pieces in a frame, in millimetres.

    Attributes:
        size: The frame's width and height.
        pieces: The corners of each piece, as rows of (x, y), with arcs as short chords.
        ids: The id of each piece's cell.
        dropped: How many cells were too narrow to leave a piece.
    """

    def __init__(self, drawing: _worley.Drawing) -> None:
        self._drawing = drawing
        self.size, self.pieces, self.ids, self.dropped = drawing.parts()

    def svg(self) -> str:
        """A closed path for each piece, at its real size."""
        return self._drawing.text(True)

    def geojson(self) -> str:
        """A feature for each piece, with its id and its neighbours' ids."""
        return self._drawing.text(False)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a .svg or a .geojson."""
        ending = Path(path).suffix.lower()
        if ending not in (".svg", ".geojson", ".json"):
            raise ValueError("path: must end in .svg or .geojson")
        Path(path).write_bytes(self._drawing.text(ending == ".svg").encode())

    _repr_svg_ = svg


@lists_options
def outline(
    cells: PerAxis = 8,
    *,
    width: Length = 200,
    height: Length | None = None,
    gap: Length = 0,
    round: Length = 0,
    min_width: Length | None = None,
    origin: PerAxis | None = None,
    tile: bool = False,
    **pattern: Unpack[Pattern],
) -> Outline:
    """The cells as closed paths in a frame, for a laser cutter or a vector editor.

    Lengths are millimetres, or text such as "8in".

    Args:
        cells: Cells across the frame, or (down, across).
        width: The frame's width.
        height: Its height, if that is not to follow from `cells`.
        gap: The space between pieces.
        round: The radius of their corners.
        min_width: Narrower pieces are dropped. By default, half the gap.
        origin: The frame's corner, in cells.
        tile: Whether pieces join across the frame's edges.

    >>> panel = worley.outline(cells=(2, 4), width="10cm", gap=2, round=1, jitter=0)
    >>> panel.size, len(panel.pieces)
    ((100.0, 50.0), 8)
    """
    lengths = (width, height, gap, round, min_width)
    return Outline(_worley.Drawing((cells, origin, tile), lengths, pattern))


@dataclass(frozen=True, eq=False)
class Regions:
    """The cells near each sample, and their weights.

    Attributes:
        points: Rows of (x, y[, z[, w]]): the point of each cell that has a weight anywhere.
        ids: Each point's id.
        indices: Along the last axis, a sample's cells as indices into `points`, padded with -1.
        weights: Their weights, which sum to one, padded with 0.
    """

    points: NDArray[np.float64]
    ids: NDArray[np.uint32]
    indices: NDArray[np.int32]
    weights: NDArray[np.float32]

    def blend(self, values: ArrayLike) -> Array:
        """Each sample's weighted mean of `values`, which has a number or a row for each point.

        It has the same bits in any chunk. A sample that is NaN or out of range gets NaN.
        """
        table = np.asarray(values)
        if table.shape[:1] != self.ids.shape:
            raise ValueError(f"values: must be one for each of the {len(self.ids)} points")
        # Padding picks this last row.
        table = np.concatenate([table, np.zeros((1, *table.shape[1:]), table.dtype)])
        row = (np.newaxis,) * (table.ndim - 1)
        total = np.where(self.indices[(..., 0, *row)] < 0, np.float32("nan"), np.float32(0))
        for rank in range(self.indices.shape[-1]):
            total = total + self.weights[(..., rank, *row)] * table[self.indices[..., rank]]
        return total


@lists_options
def regions(
    shape: Shape,
    radius: float = 0.1,
    *,
    cells: PerAxis = 8,
    origin: PerAxis | None = None,
    start: Sequence[int] | None = None,
    tile: bool = False,
    **pattern: Unpack[Pattern],
) -> Regions:
    """Weights that blend between cells, at the samples of `worley.noise`.

    Args:
        shape: Samples along each axis.
        radius: How far the blend reaches on each side of a border, in cells.
        cells: Cells across x, or along each axis.
        origin: The lowest corner, in cells.
        start: Moves the grid by this many samples, exactly: chunks then agree to the bit.
        tile: Whether the pattern repeats, with `cells` as its period.

    >>> chunk = worley.regions((16, 16), 0.2, cells=0.25, start=(30_000_000, 48))
    >>> chunk.blend(chunk.ids % 100).shape
    (16, 16)
    """
    axes, blend = _worley.regions(shape, start, radius, (cells, origin, tile), pattern)
    return _shaped(axes, blend)


@lists_options
def regions_at(
    positions: ArrayLike,
    radius: float = 0.1,
    *,
    cells: PerAxis | None = None,
    tile: bool = False,
    **pattern: Unpack[Pattern],
) -> Regions:
    """As `regions`, at any positions: the last axis is (x, y[, z[, w]]), in cells.

    >>> worley.regions_at([1, 1], 0.1, jitter=0).weights.tolist()
    [0.25, 0.25, 0.25, 0.25]
    """
    array = as_points(positions, "positions").astype(np.float64, copy=False)
    if array.ndim == 0 or not 2 <= array.shape[-1] <= 4:
        raise ValueError(f"positions: must end in an axis of 2, 3 or 4, not be {array.shape}")
    rows = array.reshape(-1, array.shape[-1])
    return _shaped(array.shape[:-1], _worley.regions_at(rows, radius, (cells, None, tile), pattern))


def _shaped(axes: Sequence[int], blend: _worley._Blend) -> Regions:
    table, indices, weights = blend
    shape = (*axes, indices.shape[-1])
    return Regions(*table, indices.reshape(shape), weights.reshape(shape))
