"""The points nearest to given positions."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from worley import _worley
from worley._noise import as_rows
from worley._options import Pattern, PerAxis, lists_options

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True, eq=False)
class Nearest:
    """The points near each position. The axis after the positions' own ranks them, nearest first.

    Attributes:
        distances: How far each is, in the pattern's metric: F1, F2 and so on.
        offsets: Each point minus the position, once that is warped, as (x, y[, z[, w]]).
        points: Where each is, exactly.
        ids: Each point's id.
    """

    distances: NDArray[np.float32]
    offsets: NDArray[np.float32]
    points: NDArray[np.float64]
    ids: NDArray[np.uint32]


@lists_options
def nearest(
    positions: ArrayLike,
    count: int = 1,
    *,
    cells: PerAxis | None = None,
    tile: bool = False,
    threads: int | None = None,
    **pattern: Unpack[Pattern],
) -> Nearest:
    """The `count` nearest points of the first octave, from 1 to 4, to positions of shape (..., D).

    The other arguments are as for `sample`, which is far quicker if distances and ids are enough.

    >>> worley.nearest([0.75, 0.5], 2, jitter=0).points.tolist()
    [[0.5, 0.5], [1.5, 0.5]]
    """
    rows, axes = as_rows(positions, np.float64)
    arrays = _worley.nearest(rows, count, (cells, None, tile), threads, pattern)
    return Nearest(*(array.reshape(*axes, *array.shape[1:]) for array in arrays))
