"""Weights that blend between cells."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from worley import _worley
from worley._noise import as_rows
from worley._options import Array, Pattern, PerAxis, Shape, lists_options

if TYPE_CHECKING:
    from typing_extensions import Unpack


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
    rows, axes = as_rows(positions, np.float64)
    return _shaped(axes, _worley.regions_at(rows, radius, (cells, None, tile), pattern))


def _shaped(axes: Sequence[int], blend: _worley._Blend) -> Regions:
    table, indices, weights = blend
    shape = (*axes, indices.shape[-1])
    return Regions(*table, indices.reshape(shape), weights.reshape(shape))
