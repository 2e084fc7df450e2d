"""Each mistake raises the usual exception, with a message that starts with the argument's name."""

import numpy as np
import pytest
import worley
from worley import lazy, looks, material, nearest, noise, points, render, render_at, sample, shader

FLOATS = np.zeros((4, 4), np.float32)
FLAT = FLOATS.reshape(-1)

MISTAKES = [
    (ValueError, "shape", lambda: noise((4,))),
    (ValueError, "shape", lambda: noise((2,) * 5)),
    (ValueError, "shape", lambda: noise((4, -1))),
    (TypeError, "shape", lambda: noise((4, 2.5))),
    (TypeError, "shape", lambda: noise("4x4")),
    (TypeError, "shape", lambda: noise({4, 5})),
    (MemoryError, "shape", lambda: noise((10**6,) * 3)),
    (MemoryError, "shape", lambda: noise((10**6,) * 4)),
    (MemoryError, "shape", lambda: noise((10**30, 1))),
    (MemoryError, "shape", lambda: lazy((10**6,) * 3)[...]),
    (MemoryError, "shape", lambda: render("mud", (10**6,) * 3)),
    (MemoryError, "cells", lambda: points((1e6,) * 3)),
    (ValueError, "cells", lambda: noise(4, cells=0)),
    (ValueError, "cells", lambda: noise(4, cells=np.nan)),
    (ValueError, "cells", lambda: noise(4, cells=())),
    (ValueError, "cells", lambda: noise(4, cells=(1, 2, 3))),
    (TypeError, "cells", lambda: noise(4, cells="8")),
    (ValueError, "origin", lambda: noise(4, origin=(0, 3e9))),
    (ValueError, "origin", lambda: noise(4, origin=1)),
    (ValueError, "origin", lambda: sample([[1, 2]], origin=(1, 2, 3), value="label")),
    (TypeError, "tile", lambda: noise(4, tile="no")),
    (ValueError, "value", lambda: noise(4, value="f9")),
    (ValueError, "value", lambda: noise(4, value="edge", metric="manhattan")),
    (ValueError, "value", lambda: lazy(4, value="offset:2")),
    (TypeError, "value", lambda: noise(4, value=1)),
    (TypeError, "value", lambda: lazy(4, value=("f1", "f2"))),
    (ValueError, "range", lambda: noise(4, range=(1, 0))),
    (ValueError, "range", lambda: noise(4, value="label", range=(0, 1))),
    (ValueError, "seed", lambda: noise(4, seed=-1)),
    (ValueError, "seed", lambda: noise(4, seed=1.5)),
    (ValueError, "seed", lambda: render("mud", 4, seed=2**32)),
    (TypeError, "seed", lambda: noise(4, seed=None)),
    (TypeError, "jitter", lambda: noise(4, jitter="1")),
    (ValueError, "layout", lambda: noise(4, layout="cubic")),
    (ValueError, "warp_octaves", lambda: noise(4, warp_octaves=0)),
    (ValueError, "density", lambda: noise(4, density=0)),
    (ValueError, "density", lambda: noise(4, density=[1, 2])),
    (ValueError, "density", lambda: noise(4, density=np.ones((2, 2, 2)))),
    (ValueError, "density", lambda: noise(4, density=np.ones((0, 2)))),
    (ValueError, "density", lambda: noise(4, density=2, layout="hex")),
    (ValueError, "density", lambda: noise(4, density=lambda x, y: [x, y])),
    (TypeError, "density", lambda: noise(4, density="map.png")),
    (TypeError, "density", lambda: noise(4, density=lambda x, y: None)),
    (ValueError, "density_range", lambda: noise(4, density_range=(1, 2))),
    (ValueError, "density_box", lambda: noise(4, density=np.hypot, density_box=((0, 0), (1, 1)))),
    (TypeError, "density_box", lambda: noise(4, density=2, density_box=(0, 8))),
    (ValueError, "edges", lambda: noise(4, edges="outside")),
    (TypeError, "sheet", lambda: render("mud", 4, sheet=4)),
    (ValueError, "sheet", lambda: render("mud", 4, sheet=(0, 2))),
    (ValueError, "projection", lambda: render("mud", 4, projection="mercator")),
    (ValueError, "layout", lambda: nearest([1, 2, 3, 4], layout="spaced")),
    (ValueError, "slope", lambda: noise(4, slope="z")),
    (ValueError, "slope", lambda: noise(4, slope="up")),
    (ValueError, "slope", lambda: noise(4, value="label", slope="x")),
    (ValueError, "slope", lambda: noise(4, slope=("x", "y"))),
    (ValueError, "threads", lambda: noise(4, threads=0)),
    (TypeError, "out", lambda: noise(4, out=np.zeros((4, 4)))),
    (TypeError, "out", lambda: noise(4, out=FLOATS.astype(">f4"))),
    (TypeError, "out", lambda: noise(4, out=FLOATS, value="label")),
    (TypeError, "out", lambda: noise(4, out=[])),
    (TypeError, "out", lambda: noise(4, out=[FLOATS], value=("f1", "f2"))),
    (ValueError, "out", lambda: noise(5, out=FLOATS)),
    (ValueError, "out", lambda: noise(4, out=np.broadcast_to(FLOATS, (4, 4)))),
    (ValueError, "out", lambda: noise(4, out=np.broadcast_to(FLOATS[0], (4, 4)))),
    (ValueError, "out", lambda: noise(4, out=(FLOATS, FLOATS), value=("f1", "f2"))),
    (ValueError, "out", lambda: sample(FLOATS, out=FLAT[:4])),
    (ValueError, "points", lambda: sample(np.zeros((3, 100)))),
    (ValueError, "points", lambda: sample(1.0)),
    (ValueError, "points", lambda: sample([[1, 2], [3]])),
    (TypeError, "points", lambda: sample([[1j, 2]])),
    (TypeError, "points", lambda: sample([["1", "2"]])),
    (TypeError, "points", lambda: sample([[None, 2]])),
    (ValueError, "recipe", lambda: render("mudd", 4)),
    (ValueError, "recipe", lambda: render("out height = nonsense", 4)),
    (TypeError, "recipe", lambda: render(3, 4)),
    (ValueError, "plates", lambda: render("mud", 4, plates=1000)),
    (TypeError, "plates", lambda: render("mud", 4, plates=None)),
    (ValueError, "output", lambda: render("mud", 4, output="colour")),
    (ValueError, "antialias", lambda: render("mud", 4, antialias=9)),
    (ValueError, "phase", lambda: render("mud", 4, phase=np.inf)),
    (ValueError, "shape", lambda: render("mud", (4,) * 4)),
    (TypeError, "endless", lambda: render("mud", 4, endless="no")),
    (ValueError, "positions", lambda: render_at("mud", FLOATS)),
    (ValueError, "positions", lambda: nearest(1.0)),
    (ValueError, "count", lambda: nearest([1, 2], 5)),
    (ValueError, "value", lambda: points(value="f1")),
    (ValueError, "target", lambda: material("mud", 4, target="maya")),
    (TypeError, "target", lambda: material("mud", 4, target=3)),
    (ValueError, "shape", lambda: material("mud", (4, 4, 4))),
    (ValueError, "name", lambda: looks("mudd")),
    (ValueError, "lang", lambda: shader("mud", lang="metal")),
    (ValueError, "prefix", lambda: shader("mud", prefix="a b")),
]


@pytest.mark.parametrize(("kind", "name", "call"), MISTAKES)
def test_mistake(kind, name, call):
    with pytest.raises(kind, match=f"^{name}: "):
        call()


def test_unknown_keywords():
    with pytest.raises(TypeError, match="'jiter'.*jitter"):
        noise(4, jiter=1)
    with pytest.raises(TypeError, match="`plate`.*`plates`"):
        render("mud", 4, plate=8)


def test_advice_is_in_numpy_order():
    with pytest.raises(ValueError, match=r"try \(5, 8\)"):
        noise((1080, 1920), tile=True)


@pytest.mark.parametrize("option", [{"cells": 4}, {"origin": (1, 1)}], ids=str)
def test_sample_warns_of_options_that_do_nothing(option):
    with pytest.warns(UserWarning, match=f"{next(iter(option))} matters only"):
        worley.sample([[1, 2]], **option)


def test_a_seam_is_a_warning():
    with pytest.warns(UserWarning, match="does not tile along x,") as caught:
        worley.render("out height = p.x", 4)
    assert caught[0].filename == __file__
