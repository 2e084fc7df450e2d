"""Cells as polygons."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from worley import _worley
from worley._options import Pattern, PerAxis, lists_options

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True, eq=False)
class Polygons:
    """The cells of the points in a box. Item `i` is the corners of the cell of `points[i]`.

    A point that `variety` leaves without a cell has no corners.

    Attributes:
        points: Rows of (x, y): one for each polygon, and then some from around the box.
        ids: Each point's id.
        corners: Rows of (x, y), which neighbours share.
        starts: Polygon `i` has the sides `starts[i]:starts[i + 1]` of the next two.
        side_corners: The corner that each side starts from.
        side_neighbors: The point across each side.
        wrapped: For each point, the polygon that it is a copy of if the box is a tile, or else
            itself. So `wrapped[neighbors(i)]` are neighbours that wrap around the tile.
    """

    points: NDArray[np.float64]
    ids: NDArray[np.uint32]
    corners: NDArray[np.float64]
    starts: NDArray[np.int32]
    side_corners: NDArray[np.int32]
    side_neighbors: NDArray[np.int32]
    wrapped: NDArray[np.int32]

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
