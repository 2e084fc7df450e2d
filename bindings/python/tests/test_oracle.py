"""Distances and labels against SciPy's k-d tree over `worley.points`."""

import numpy as np
import pytest
import worley
from helpers import assert_same, centres
from scipy.spatial import cKDTree

# Float32 distances can't rank two points that are closer to a tie than this.
TIE = 1e-5

PATTERNS = [
    {},
    {"points": 3, "jitter": 0.6},
    {"layout": "hex"},
    {"layout": "hex", "jitter": 0.3},
    {"layout": "poisson"},
    {"layout": "poisson", "points": 4, "phase": 0.2},
    {"phase": 0.25, "points": 8},
]
BOXES = [
    ((60, 200), (6, 40), (0, 0)),
    ((50, 70), (5, 7), (-1000.3, 17.75)),
    ((12, 16, 20), (3, 4, 5), (0, 0, 0)),
    ((12, 16, 20), (3, 4, 5), (0.5, -2.25, 1e9)),
    ((6, 6, 8, 8), (3, 3, 2, 4), (0, 0.5, 0, -1)),
]


def assert_nearest(labels, tree, samples, p=2):
    distances, rows = tree.query(samples, k=2, p=p)
    clear = distances[..., 1] - distances[..., 0] > TIE
    assert clear.mean() > 0.9
    assert_same(labels[clear], rows[..., 0][clear].astype(np.uint32))


@pytest.mark.parametrize("pattern", PATTERNS, ids=str)
@pytest.mark.parametrize(("shape", "cells", "origin"), BOXES, ids=str)
def test_periodic_boxes(shape, cells, origin, pattern):
    options = {"cells": cells, "origin": origin, "tile": True, "seed": 5, **pattern}
    corner = np.array(origin[::-1])
    tree = cKDTree(worley.points(**options) - corner, boxsize=cells[::-1])
    samples = centres(shape, cells, origin) - corner
    f1, labels = worley.noise(shape, value=("f1", "label"), **options)
    np.testing.assert_allclose(f1, tree.query(samples)[0], atol=2e-6)
    assert_nearest(labels, tree, samples)


@pytest.mark.parametrize("pattern", PATTERNS, ids=str)
@pytest.mark.parametrize(("shape", "cells", "origin"), [*BOXES, ((40, 40), (0.3, 2.5), (7, 7))])
def test_open_boxes(shape, cells, origin, pattern):
    options = {"cells": cells, "origin": origin, "seed": 6, **pattern}
    inner, rows = worley.points(**options), worley.points(outer=True, **options)
    assert_same(rows[: len(inner)], inner)
    assert len(np.unique(rows, axis=0)) == len(rows)
    labels = worley.noise(shape, value="label", **options)
    assert_nearest(labels, cKDTree(rows), centres(shape, cells, origin))


@pytest.mark.parametrize(("metric", "p"), [("euclidean", 2), ("manhattan", 1), ("minkowski:3", 3)])
@pytest.mark.parametrize("dimensions", [2, 3, 4])
def test_the_four_nearest_at_scattered_points(metric, p, dimensions):
    options = {"cells": (7,) * dimensions, "tile": True, "layout": "poisson"}
    tree = cKDTree(worley.points(**options), boxsize=7)
    samples = np.random.default_rng(1).uniform(-500, 500, (3000, dimensions))
    values = ("f1", "f2", "f3", "f4", "label")
    *distances, labels = worley.sample(samples, value=values, metric=metric, **options)
    np.testing.assert_allclose(np.transpose(distances), tree.query(samples, 4, p=p)[0], atol=1e-5)
    assert_nearest(labels, tree, samples, p)


def test_edge_is_the_distance_to_the_nearest_bisector():
    samples, points = centres((64, 64), 4).reshape(-1, 2), worley.points(4, outer=True)
    near = points[cKDTree(points).query(samples, k=24)[1]] - samples[:, None]
    first, others = near[:, :1], near[:, 1:]
    gaps = ((others**2).sum(-1) - (first**2).sum(-1)) / np.linalg.norm(others - first, axis=-1)
    edge = worley.noise(64, cells=4, value="edge")
    np.testing.assert_allclose(edge.ravel(), gaps.min(axis=1) / 2, atol=1e-5)
