"""Cells as paths to cut."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from worley import _worley
from worley._options import Pattern, PerAxis, lists_options

if TYPE_CHECKING:
    from typing_extensions import Unpack

Length: TypeAlias = float | str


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
        _worley.save(Path(path), self._drawing.text(ending == ".svg").encode())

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
        height: Its height, if that is not to follow from `cells`. A pair is stretched to it.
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
