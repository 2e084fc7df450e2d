"""Polygons, outlines, regions and meshes, against SciPy, the definition and the command."""

import subprocess
from pathlib import Path

import numpy as np
import pytest
import trimesh
import worley
from conftest import COMMAND
from helpers import assert_same, centres
from scipy.spatial import Voronoi, distance


@pytest.mark.parametrize("layout", ["grid", "hex", "poisson"])
def test_polygons_are_scipys(layout):
    cells = worley.polygons((6, 9), origin=(2, -3), layout=layout)
    assert_same(cells.points[: len(cells)], worley.points((6, 9), origin=(2, -3), layout=layout))
    around = worley.points((26, 29), origin=(-8, -13), layout=layout)
    diagram = Voronoi(around)
    for index, corners in enumerate(cells):
        own = distance.cdist(cells.points[[index]], around).argmin()
        expected = diagram.vertices[diagram.regions[diagram.point_region[own]]]
        assert len(corners) == len(expected)
        assert distance.cdist(corners, expected).min(axis=1).max() < 1e-10
        across = [a + b - own for a, b in diagram.ridge_points if own in (a, b)]
        assert sorted(cells.points[cells.neighbors(index)].tolist()) == sorted(
            around[across].tolist()
        )


@pytest.mark.parametrize("shape", [(20, 33), (5, 6, 7)])
def test_regions_follow_their_definition(shape):
    found, samples = worley.regions(shape, 0.2, cells=(3,) * len(shape)), centres(shape, 3)
    points = worley.points((11,) * len(shape), origin=(-4,) * len(shape))
    distances = np.linalg.norm(samples[..., None, :] - points, axis=-1)
    weights = np.maximum(1 - (distances - distances.min(-1, keepdims=True)) / 0.4, 0) ** 3
    expected = weights @ points / weights.sum(-1, keepdims=True)
    np.testing.assert_allclose(found.blend(found.points), expected, atol=1e-5)
    listed = worley.regions_at(samples, 0.2)
    assert_same(listed.blend(listed.points), found.blend(found.points))


def test_chunks_agree_far_away():
    def heights(x):
        chunk = worley.regions((8, 48), 0.3, cells=1.1, start=(30_000_000, x), warp=0.3)
        return chunk.blend(chunk.ids % 97)

    assert_same(heights(30_000_000)[:, 31:], heights(30_000_031)[:, :17])


def test_a_position_that_is_no_place_has_no_cells():
    nowhere = worley.regions_at([[np.nan, 0]])
    assert np.isnan(nowhere.blend(np.zeros(0))).all()


@pytest.mark.parametrize("name", ["a.svg", "a.geojson"])
def test_outlines_are_the_commands(tmp_path, name):
    line = f"outline --cells 6x4 --width 8in --gap 2mm --round 1mm --tile --seed 3 -o {name}"
    subprocess.run([COMMAND, *line.split()], check=True, cwd=tmp_path)
    panel = worley.outline((4, 6), width="8in", gap=2, round="1mm", tile=True, seed=3)
    panel.save(tmp_path / f"b{name}")
    assert (tmp_path / f"b{name}").read_bytes() == (tmp_path / name).read_bytes()


def test_meshes_are_the_commands_from_a_file_or_arrays(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    trimesh.creation.box((1, 2, 3)).export("box.ply")
    line = "mesh mud box.ply --displace 2% --triangles 9000 --set plates=3 --seed 5 -o a.glb"
    subprocess.run([COMMAND, *line.split()], check=True)
    box = trimesh.load_mesh("box.ply", process=False)
    for model in ["box.ply", box, (box.vertices.tolist(), box.faces)]:
        worley.mesh("mud", model, displace="2%", triangles=9000, plates=3, seed=5).save("b.glb")
        assert Path("b.glb").read_bytes() == Path("a.glb").read_bytes()


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: worley.polygons(metric="manhattan"), ValueError, "metric: polygons need"),
        (lambda: worley.polygons((2, 2, 2)), ValueError, "cells: polygons are 2D"),
        (lambda: worley.outline(min_width="wide"), ValueError, "min_width: must be a length"),
        (lambda: worley.outline().save("a.png"), ValueError, "path:"),
        (lambda: worley.regions(8, 0), ValueError, "radius: must be from"),
        (lambda: worley.regions(8, start=(1,)), ValueError, "start:"),
        (lambda: worley.regions(8, octaves=2), ValueError, "octaves: regions need 1"),
        (lambda: worley.regions(30000), MemoryError, "work in chunks"),
        (lambda: worley.regions(8).blend([1]), ValueError, "values:"),
        (lambda: worley.regions_at([1]), ValueError, "positions:"),
        (lambda: worley.mesh("mud", 3), TypeError, "model:"),
        (lambda: worley.mesh("mud", "gone.obj"), FileNotFoundError, "gone.obj"),
        (lambda: worley.mesh("mud", (np.eye(3), [[0, 1, 3]])), ValueError, "from 0 to 2"),
        (lambda: worley.mesh("mud", (np.eye(3), [[0, 1, 2, 0]])), ValueError, "3 columns"),
    ],
)
def test_mistakes_are_named(call, error, message):
    with pytest.raises(error, match=message):
        call()
