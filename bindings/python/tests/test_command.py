"""The wheel's command works, and the package gives its bits."""

import subprocess
import sys

import numpy as np
import pytest
import worley
from conftest import COMMAND
from helpers import assert_same, centres

EVERYTHING = {
    "seed": 4_000_000_000,
    "layout": "hex",
    "points": 2,
    "jitter": 0.7,
    "variety": 0,
    "metric": "minkowski:3",
    "smoothness": 0.4,
    "phase": 0.3,
    "octaves": 2,
    "lacunarity": 2.5,
    "gain": 0.6,
    "warp": 0.2,
    "warp_frequency": 0.7,
    "warp_octaves": 2,
}
FLAGS = " ".join(f"--{name.replace('_', '-')} {value}" for name, value in EVERYTHING.items())


@pytest.mark.parametrize(
    ("line", "shape", "options"),
    [
        ("", 1024, {}),
        ("--size 100x50 --value f2-f1 --tile", (50, 100), {"value": "f2-f1", "tile": True}),
        (
            "--size 9x8x7 --cells 3x2x1.5 --origin 1,-2,1e9",
            (7, 8, 9),
            {"cells": (1.5, 2, 3), "origin": (1e9, -2, 1)},
        ),
        ("--size 9x8 --origin 1,2,3.5 --value id", (8, 9), {"origin": (3.5, 2, 1), "value": "id"}),
        (
            "--size 90x45 --value label --layout poisson",
            (45, 90),
            {"value": "label", "layout": "poisson"},
        ),
        (
            "--size 9x9x9 --value label --cells 3 --tile",
            (9, 9, 9),
            {"value": "label", "cells": 3, "tile": True},
        ),
        ("--size 9x5 --edges shared --value crack", (5, 9), {"edges": "shared", "value": "crack"}),
        ("--size 40 --variety 0.7 --slope y", 40, {"variety": 0.7, "slope": "y"}),
        ("--size 7x6x5x4 --value edge", (4, 5, 6, 7), {"value": "edge"}),
        ("--size 40 --range 0.1,0.7 --invert", 40, {"range": (0.1, 0.7), "invert": True}),
        (f"--size 40 --value smooth {FLAGS}", 40, dict(value="smooth", **EVERYTHING)),
    ],
)
def test_noise(command, line, shape, options):
    assert_same(worley.noise(shape, **options), command(f"noise {line}"))


def test_the_case_with_everything_has_every_option():
    names = [name for name, *_ in worley._worley.pattern_options()]
    typed = [name for name in worley._options.Pattern.__annotations__ if "density" not in name]
    assert set(names) == set(EVERYTHING) == set(typed)
    assert "warp_frequency=1: " in worley.noise.__doc__


@pytest.mark.parametrize("value", ["f2", "label"])
def test_sample(command, tmp_path, value):
    points = np.random.default_rng(0).uniform(-50, 50, (500, 3))
    np.save(tmp_path / "at.npy", points)
    expected = command(f"noise --at at.npy --cells 3x4x5 --tile --value {value}")
    assert_same(worley.sample(points, cells=(5, 4, 3), tile=True, value=value), expected)


def test_a_mask_is_the_commands_density_map(command, tmp_path):
    command("render mud --size 24x16 --output height --bits 32", "exr").rename(tmp_path / "map.exr")
    mask = worley.render("mud", (16, 24))["height"]
    expected = command("noise --size 48x32 --origin 3,4 --density map.exr --density-range 9,2")
    assert_same(worley.noise((32, 48), origin=(4, 3), density=mask, density_range=(9, 2)), expected)


def test_points(command):
    table = command("points --cells 3x4x5 --origin 1,2,3 --layout poisson --seed 2", "csv")
    options = {"origin": (3, 2, 1), "layout": "poisson", "seed": 2}
    assert_same(worley.points((5, 4, 3), **options), table[:, :3])
    ids, positions = worley.points((5, 4, 3), value=("id", "position"), **options)
    assert_same(positions, table[:, :3])
    assert_same(ids, table[:, 3].astype(np.uint32))


@pytest.mark.parametrize(
    ("line", "shape", "options"),
    [
        ("--size 300x200 --set plates=8 --seed 3", (200, 300), {"plates": 8, "seed": 3}),
        ("--size 12x10x8 --antialias 2 --tiles 0.5", (8, 10, 12), {"antialias": 2, "tiles": 0.5}),
        ("--size 12x8 --seeds 2..7 --sheet 3x2", (8, 12), {"seeds": (2, 7), "sheet": (2, 3)}),
        ("--size 32 --projection equirect", 32, {"projection": "equirect"}),
        ("--size 8 --projection cube", 8, {"projection": "cube"}),
        (
            "--size 17 --endless --edges shared --origin 1,-2",
            17,
            {"endless": True, "edges": "shared", "origin": (-2, 1)},
        ),
    ],
)
def test_render(command, line, shape, options):
    maps = worley.render("mud", shape, **options)
    for name in ("height", "color"):
        assert_same(maps[name], command(f"render mud {line} --output {name}"))


@pytest.mark.parametrize("shape", [(128, 128), (8, 8, 8)])
def test_a_recipe_at_the_centres_of_pixels_is_its_render(shape):
    options = {"seed": 3, "phase": 0.25, "plates": 8}
    maps = worley.render_at("mud", centres(shape, 1), threads=3, **options)
    expected = worley.render("mud", shape, antialias=1, **options)
    assert list(maps) == list(expected)
    for name in maps:
        assert_same(maps[name], expected[name])


def test_an_endless_recipe_does_not_repeat():
    tiles = centres((8, 8), 1) + np.reshape([0, 1], (2, 1, 1, 1))
    assert np.allclose(*worley.render_at("mud", tiles)["height"], atol=0.01)
    assert not np.allclose(*worley.render_at("mud", tiles, endless=True)["height"], atol=0.01)


def test_a_parameter_keeps_a_name_that_an_option_has_taken_since():
    text = "param seeds = 1 in 0..9; param endless = 1 in 0..9; out height = seeds + endless"
    assert_same(worley.render(text, 2, seeds=3, endless=0)["height"], np.full((2, 2), 3, "f4"))
    both = worley.render(text, 2, seeds=(0, 3), params={"seeds": 5})
    assert_same(both["height"], np.full((4, 4), 6, "f4"))


def test_material(tmp_path):
    line = "material mud --size 48x32 --for godot --bits 16 --antialias 2 --seed 3 --set plates=8"
    subprocess.run([COMMAND, *line.split(), "-o", tmp_path / "command"], check=True)
    made = worley.material("mud", (32, 48), target="godot", bits=16, antialias=2, seed=3, plates=8)
    made.save(tmp_path / "package")
    written, saved = (
        {path.name: path.read_bytes() for path in (tmp_path / folder).glob("mud*")}
        for folder in ("command", "package")
    )
    assert "mud_normal.png" in written and written == saved == made.files

    with pytest.warns(UserWarning, match="seam"):
        assert "material_height.png" in worley.material("out height = p.x", 16).files


@pytest.mark.parametrize(
    ("line", "options"),
    [
        ("", {}),
        (
            "mud --lang hlsl --set plates=8 --seed 3 --dim 3",
            {"recipe": "mud", "lang": "hlsl", "plates": 8, "seed": 3, "dim": 3},
        ),
        ("mud --endless --short", {"recipe": "mud", "endless": True, "short": True}),
        (
            "mud --output height --prefix dry",
            {"recipe": "mud", "output": "height", "prefix": "dry"},
        ),
        (
            f"--value f2,id --period 8x4 {FLAGS}",
            {"value": ("f2", "id"), "period": (4, 8), **EVERYTHING},
        ),
    ],
)
def test_shader(line, options):
    printed = subprocess.check_output([COMMAND, "shader", *line.split()], encoding="utf-8")
    assert worley.shader(**options) == printed


@pytest.mark.parametrize("start", [[COMMAND], [sys.executable, "-m", "worley"]])
def test_output_and_exit_status(start):
    done = subprocess.run([*start, "--version"], capture_output=True, text=True, check=True)
    assert done.stdout == f"worley {worley.__version__}\n"
    done = subprocess.run(
        [*start, "points", "--jitter", "3"], capture_output=True, text=True, check=False
    )
    assert (done.returncode, done.stderr[:15]) == (2, "error: --jitter")
