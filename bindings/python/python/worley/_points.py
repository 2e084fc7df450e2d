"""The points that the cells grow from."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from worley import _worley
from worley._options import Pattern, PerAxis, lists_options

if TYPE_CHECKING:
    from typing_extensions import Unpack


@lists_options
def points(
    cells: PerAxis = 8,
    *,
    origin: PerAxis | None = None,
    tile: bool = False,
    **pattern: Unpack[Pattern],
) -> NDArray[np.float64]:
    """Every point from `origin` up to `origin + cells`, exactly, as rows of (x, y[, z[, w]]).

    >>> worley.points(cells=(1, 2), jitter=0).tolist()
    [[0.5, 0.5], [1.5, 0.5]]
    """
    return _worley.points((cells, origin, tile), pattern)[0]
