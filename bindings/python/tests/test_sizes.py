"""Cells of every size: weights, densities, the ids of neighbours, and slopes."""

import pickle

import numpy as np
import pytest
import worley
from helpers import assert_same, centres
from scipy.spatial import cKDTree

RAMP = np.linspace(1, 40, 16)[np.newaxis] * np.ones((2, 1))


def wave(x, y):
    return 9 + 8 * np.sin(x) * np.cos(y)


@pytest.mark.parametrize("shape", [(96, 96), (24, 24, 24)])
@pytest.mark.parametrize("options", [{}, {"layout": "spaced"}, {"density": 3}], ids=str)
def test_weighted_labels_are_the_nearest_of_the_lifted_points(shape, options):
    options = {"cells": 6, "variety": 1, **options}
    columns = ("position", "weight", "has_cell")
    points, weights, has_cell = worley.points(shape=shape, outer=True, value=columns, **options)
    lifted = np.column_stack([points, np.sqrt(weights.max() - weights)])
    samples = np.pad(centres(shape, 6).reshape(-1, len(shape)), [(0, 0), (0, 1)])
    labels = worley.noise(shape, value="label", **options).ravel()
    nearest, _ = cKDTree(lifted).query(samples)
    np.testing.assert_allclose(np.linalg.norm(lifted[labels] - samples, axis=1), nearest, atol=1e-5)
    assert has_cell[labels].all() and not has_cell.all()


def test_an_array_of_densities_covers_the_box_in_numpy_order():
    options = {"cells": (20, 16), "origin": (100, -8), "density": RAMP}
    points = worley.points(**options)
    for first, last in [(0, 4), (12, 16)]:
        count = ((first - 8 <= points[:, 0]) & (points[:, 0] < last - 8)).sum()
        assert count / 80 == pytest.approx(RAMP[0, first:last].mean(), rel=0.15)

    labels, f1 = worley.noise((80, 64), value=("label", "f1"), **options)
    offsets = worley.points(outer=True, **options)[labels] - centres((80, 64), (20, 16), (100, -8))
    np.testing.assert_allclose(np.linalg.norm(offsets, axis=-1), f1, atol=1e-5)

    box = {"density": RAMP, "density_box": ((100, -8), (120, 8))}
    assert_same(worley.noise((40, 32), cells=(10, 8), origin=(110, 0), **box), f1[40:, 32:])
    assert_same(pickle.loads(pickle.dumps(worley.lazy((80, 64), **options)))[40:], f1[40:])


def test_a_density_may_be_a_number_a_mask_or_a_function():
    expected = worley.noise(64, density=5)
    assert not np.array_equal(expected, worley.noise(64))
    for options in [
        {"density": np.full((3, 3), 5)},
        {"density": np.ones((3, 3), bool), "density_range": (1, 5)},
        {"density": lambda x, y: 5},
        {"density": lambda x, y: 0 * x + 0.5, "density_range": (1, 9)},
    ]:
        assert_same(worley.noise(64, **options), expected)


def test_every_function_takes_a_density():
    options = {"cells": 4, "tile": True, "density": wave}
    points, ids = worley.points(value=("position", "id"), **options)
    assert len(points) > 80
    assert_same(worley.sample(points, value="id", **options), ids)
    assert_same(worley.nearest(points, **options).ids[:, 0], ids)
    assert_same(worley.polygons(**options).ids[: len(ids)], ids)
    assert set(worley.regions(128, 0.01, **options).ids) == set(ids)
    assert set(worley.outline(gap=0, **options).ids) == set(ids)
    assert_same(worley.noise(700, threads=3, **options), worley.noise(700, threads=1, **options))


@pytest.mark.parametrize(
    "call",
    [
        lambda **options: worley.noise(700, threads=3, **options),
        lambda **options: worley.noise(8, value="label", **options),
        lambda **options: worley.sample([1, 2], **options),
        lambda **options: worley.nearest([1, 2], **options),
        lambda **options: worley.regions(8, **options),
        worley.points,
        worley.polygons,
        worley.outline,
    ],
)
def test_what_a_density_raises_reaches_the_caller(call):
    with pytest.raises(ZeroDivisionError):
        call(density=lambda x, y: 1 / 0)


def test_a_lazy_array_outlasts_an_interrupted_density():
    interruptions = [KeyboardInterrupt]

    def density(x, y):
        if interruptions:
            raise interruptions.pop()
        return wave(x, y)

    array = worley.lazy(32, density=density)
    with pytest.raises(KeyboardInterrupt):
        array[...]
    assert_same(array[...], worley.noise(32, density=wave))


def test_slopes_are_differences_along_their_axes():
    options = {"variety": 0.5, "octaves": 2, "warp": 0.2, "cells": 2, "shape": 512}
    edge, *slopes = worley.noise(value=("edge",) * 3, slope=(None, "y", "x"), **options)
    assert_same(edge, worley.noise(value="edge", **options))
    assert_same(slopes[1], worley.lazy(value="edge", slope="x", **options)[...])
    for slope, difference in zip(slopes, np.gradient(edge, 2 / 512), strict=True):
        assert np.quantile(np.abs(slope - difference), 0.8) < 0.01


def test_a_crack_belongs_to_a_pair_of_cells():
    ids, across, crack, second = worley.noise(128, value=("id", "neighbor", "crack", "second"))
    pairs = np.stack([np.minimum(ids, across), np.maximum(ids, across), crack]).reshape(3, -1)
    assert (
        np.unique(pairs, axis=1).shape[1]
        == np.unique(pairs[:2], axis=1).shape[1]
        == len(np.unique(crack))
    )
    assert_same(second, worley.nearest(centres((128, 128), 8), 2).ids[..., 1])


def test_a_tile_has_neighbours_that_wrap():
    cells = worley.polygons(6, tile=True, variety=0.5)
    pairs = {(i, j) for i in range(len(cells)) for j in cells.wrapped[cells.neighbors(i)]}
    assert len(pairs) > 100 and pairs == {(j, i) for i, j in pairs}
