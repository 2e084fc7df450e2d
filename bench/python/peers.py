"""Other ways to get cellular noise in Python. Each prepares the call to time."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pyfastnoiselite.pyfastnoiselite as lite
import pyfastnoisesimd as simd
import worley
from numpy.typing import NDArray
from scipy.spatial import cKDTree

Run = Callable[[], object]

# pyfastnoisesimd calls this, which NumPy 2 removed.
vars(np)["product"] = np.prod


class Grid(NamedTuple):
    dimensions: int
    side: int
    per_cell: int

    @property
    def shape(self) -> tuple[int, ...]:
        return (self.side,) * self.dimensions

    @property
    def samples(self) -> int:
        return int(self.side**self.dimensions)

    @property
    def cells(self) -> int:
        return self.side // self.per_cell

    def indices(self) -> NDArray[Any]:
        """Every sample's index, with a row for each axis."""
        return np.indices(self.shape, np.float32).reshape(self.dimensions, -1)


def fastnoise_simd(grid: Grid, value: str) -> Run:
    """It is 3D only, so an image is a slice. Its distances stay squared, which is less work."""
    noise = simd.Noise(seed=1, numWorkers=1)
    noise.noiseType, noise.frequency = simd.NoiseType.Cellular, 1 / grid.per_cell
    noise.cell.distanceFunc = simd.CellularDistanceFunction.Euclidean
    noise.cell.returnType = simd.CellularReturnType[RETURN_TYPES[value]]
    return lambda: noise.genAsGrid([1, *grid.shape][-3:])


def fastnoise_lite(grid: Grid, value: str) -> Run:
    noise, indices = lite.FastNoiseLite(1), grid.indices()
    noise.noise_type, noise.frequency = lite.NoiseType.NoiseType_Cellular, 1 / grid.per_cell
    euclidean = lite.CellularDistanceFunction.CellularDistanceFunction_Euclidean
    noise.cellular_distance_function = euclidean
    kind = getattr(lite.CellularReturnType, f"CellularReturnType_{RETURN_TYPES[value]}")
    noise.cellular_return_type = kind
    return lambda: noise.gen_from_coords(indices)


def kd_tree(grid: Grid, value: str) -> Run:
    points = worley.points(grid.cells, shape=grid.shape)
    samples = np.ascontiguousarray((grid.indices().T + 0.5) / grid.per_cell, float)
    return lambda: cKDTree(points).query(samples, k=2 if value == "f2-f1" else 1, workers=1)


# FastNoise has no labels. Its nearest thing is a random number for each cell.
RETURN_TYPES = {"f1": "Distance", "f2-f1": "Distance2Sub", "label": "CellValue"}
PEERS = {"pyfastnoisesimd": fastnoise_simd, "pyfastnoiselite": fastnoise_lite, "scipy": kd_tree}


def lifted_kd_tree(grid: Grid, **options: Any) -> Run:
    """Weighted labels as DAMASK finds them: the nearest of points lifted into a further axis.

    The points are given, with those around the box, so the result is `worley.noise`'s labels.
    """
    columns = ("position", "weight")
    points, weights = worley.points(
        grid.cells, shape=grid.shape, outer=True, value=columns, **options
    )
    lifted = np.column_stack([points, np.sqrt(weights.max() - weights)])
    samples = np.zeros((grid.samples, grid.dimensions + 1))
    samples[:, :-1] = (grid.indices()[::-1].T + 0.5) / grid.per_cell
    return lambda: cKDTree(lifted).query(samples, workers=1)[1]
