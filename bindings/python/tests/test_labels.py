"""What labels promise besides naming the nearest point, which test_oracle.py checks."""

import numpy as np
import pytest
import worley
from helpers import assert_same, centres

NONE = 2**32 - 1


@pytest.mark.parametrize("layout", ["grid", "hex", "poisson"])
@pytest.mark.parametrize("tile", [False, True])
def test_labels_and_ids_agree_under_a_strong_warp(layout, tile):
    options = {"layout": layout, "tile": tile, "warp": 6, "warp_frequency": 0.25, "octaves": 2}
    labels, ids = worley.noise((100, 200), value=("label", "id"), **options)
    rows = worley.points(shape=labels.shape, outer=True, **options)
    unwarped = {"layout": layout, "tile": True, "cells": (4, 8)} if tile else {"layout": layout}
    assert_same(worley.sample(rows, value="id", **unwarped)[labels], ids)


@pytest.mark.parametrize("options", [{"phase": 0.1, "points": 8}, {"layout": "hex"}], ids=str)
@pytest.mark.parametrize("tile", [False, True])
def test_every_point_has_its_own_row(options, tile):
    options = {"cells": (301, 1000), "tile": tile, **options}
    points = worley.points(outer=True, **options)
    if "phase" in options:
        assert (points % 1 == 0).any(), "some points lie exactly on walls"
    labels = worley.sample(points, value="label", **options)
    # Animated points gather in corners, where two can coincide.
    assert_same(points[labels], points)


@pytest.mark.parametrize("shape", [(75, 131), (21, 26, 39), (3, 9, 18, 35)])
@pytest.mark.parametrize("layout", ["grid", "hex", "poisson"])
@pytest.mark.parametrize("jitter", [0, 1])
def test_grids_and_points_break_ties_alike(shape, layout, jitter):
    # Every eighth sample is on a wall, which without jitter is a tie.
    cells, origin = np.divide(shape, 8), [-70 - 1 / 16] * len(shape)
    options = {"cells": cells, "origin": origin, "layout": layout, "jitter": jitter, "points": 2}
    expected = worley.sample(centres(shape, cells, origin), value="label", **options)
    assert_same(worley.noise(shape, value="label", **options), expected)


def test_a_large_table_of_runs():
    options = {"cells": (600, 700, 3), "layout": "poisson", "tile": True}
    points = worley.points(**options)
    rows = np.arange(0, len(points), 97, dtype=np.uint32)
    assert_same(worley.sample(points[rows], value="label", **options), rows)


def test_a_slice_is_numbered_as_its_volume():
    options = {"cells": 4, "tile": True, "layout": "poisson"}
    labels, ids = worley.noise(64, origin=(2.5, 0, 0), value=("label", "id"), **options)
    points = worley.points(origin=(2.5, 0, 0), **options)
    assert_same(worley.sample(points, value="id", **options)[labels], ids)


def test_a_huge_box_is_numbered_by_arithmetic():
    huge = worley.lazy((16_000,) * 3, cells=1600, value="label", jitter=0, tile=True)
    assert huge[-1, -1, -1] == 1600**3 - 1
    assert huge[35, 25, 15] == (3 * 1600 + 2) * 1600 + 1


def test_invalid_and_distant_samples_have_no_label():
    labels = worley.sample([[0.5, 0.5], [np.nan, 0], [3e9, 0], [99, 0]], value="label", jitter=0)
    assert labels.tolist() == [0, NONE, NONE, NONE]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"cells": 2000}, "too many for 32-bit labels"),
        ({"cells": 1500, "layout": "poisson"}, "too many to count"),
    ],
)
def test_boxes_past_the_limits_are_refused(options, message):
    with pytest.raises(ValueError, match=f"^cells: .*{message}"):
        worley.lazy((20_000,) * 3, value="label", **options)


@pytest.mark.parametrize("dimensions", [2, 3, 4])
@pytest.mark.parametrize("count", [1, 2, 3, 4])
def test_nearest_gives_the_points_behind_the_distances(dimensions, count):
    options = {"layout": "poisson", "seed": 5, "cells": 3, "tile": True}
    positions = np.random.default_rng(0).uniform(-9, 9, (20, 40, dimensions))
    found = worley.nearest(positions, count, threads=3, **options)
    distances = worley.sample(positions, value=("f1", "f2", "f3", "f4")[:count], **options)
    assert_same(found.distances, np.stack(distances, axis=-1))
    assert_same(found.ids, worley.sample(found.points, value="id", **options))
    np.testing.assert_allclose(found.offsets, found.points - positions[..., None, :], atol=1e-5)
