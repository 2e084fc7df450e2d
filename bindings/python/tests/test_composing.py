"""Recipes that read images and other files, and that have alpha."""

import numpy as np
import pytest
import worley

PHOTO = """
param photo = image
param raw = image(data)
out color = sample(photo, p)
out cover = sample_alpha(photo, p)
out data = sample(raw, p)
"""
PIXELS = np.random.default_rng(1).integers(0, 256, (4, 8, 4), dtype=np.uint8)
USER = 'use "lib/f.worley"\nout v = f(1)'


def sampled(image):
    return worley.render(PHOTO, (4, 8), antialias=1, photo=image, raw=image)


def test_integers_are_srgb_and_floats_are_linear():
    unit = PIXELS / 255
    linear = np.where(unit <= 0.04045, unit / 12.92, ((unit + 0.055) / 1.055) ** 2.4)
    wide = PIXELS.astype(np.uint16) * 257
    for image, color in [(PIXELS, linear), (wide.astype(">u2"), linear), (unit, unit)]:
        maps = sampled(image)
        np.testing.assert_allclose(maps["color"], color[..., :3], rtol=1e-6)
        np.testing.assert_allclose(maps["cover"], unit[..., 3], rtol=1e-6)
        np.testing.assert_allclose(maps["data"], unit, rtol=1e-6)


@pytest.mark.parametrize("grey", [PIXELS[::-1, :, 0] / 9, np.asfortranarray(PIXELS[..., 0] > 99)])
def test_any_layout_of_grey(grey):
    np.testing.assert_allclose(sampled(grey)["color"], np.dstack([grey] * 3), rtol=1e-6)


def test_a_picture_by_path_or_bytes(command, tmp_path):
    expected = command("render mud --size 8x4 --output color --antialias 1")
    path = command("render mud --size 8x4 --output color --antialias 1", "exr")
    for image in [path, str(path), path.read_bytes()]:
        np.testing.assert_array_equal(sampled(image)["color"], expected)
    with pytest.raises(FileNotFoundError, match="none"):
        sampled(tmp_path / "none.png")


@pytest.mark.parametrize(
    ("image", "error", "words"),
    [
        (np.zeros((2, 2), int), TypeError, "photo: an image must be floats, uint8 or uint16"),
        (np.zeros((3, 8, 8)), ValueError, r"photo: must be \(y, x, channel\)"),
        (np.zeros((0, 2)), ValueError, "photo: .* this is 2x0"),
        (np.full((2, 2), np.nan), ValueError, "photo: .* NaN"),
        (np.zeros(4), TypeError, "photo: must be a NumPy array"),
        (0.5, TypeError, "photo: must be a NumPy array"),
        (b"GIF89a", ValueError, "photo: an image must be PNG, JPEG or EXR"),
    ],
)
def test_a_bad_image_is_named(image, error, words):
    with pytest.raises(error, match=words):
        sampled(image)


def test_only_a_path_or_a_source_reads_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {"lib/f.worley": "fn f(x) = x + 2"}
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/f.worley").write_text(files["lib/f.worley"], "utf-16")
    (tmp_path / "a.worley").write_text(USER)
    for recipe in ["a.worley", worley.Source(USER, files), worley.Source(USER, tmp_path)]:
        assert worley.render(recipe, 1)["v"].item() == 3
        assert "worley_look(" in worley.shader(recipe)
    for recipe, words in [
        (USER, "text reads no files"),
        (worley.Source(USER, {}), "not among the files"),
        (worley.Source(USER, {"lib/f.worley": "fn f(x) = y"}), "f.worley:1:11"),
    ]:
        with pytest.raises(ValueError, match=words):
            worley.render(recipe, 1)
    with pytest.raises(TypeError, match="must be a string"):
        worley.render(worley.Source(USER, {"lib/f.worley": 1}), 1)


def test_alpha_is_an_output_and_leaves_no_fringe():
    recipe = "mask = step(0.1, cells(p, count: 3).edge); out color = mask; set alpha = mask"
    maps = worley.render(recipe, 32)
    assert ((maps["alpha"] > 0) & (maps["alpha"] < 1)).any()
    assert (maps["color"][maps["alpha"] > 0] == 1).all()
    np.testing.assert_array_equal(worley.render(recipe, 32, output="color")["color"], maps["color"])
    with pytest.warns(UserWarning, match="opaque"):
        worley.mesh(recipe, (np.eye(3), [[0, 1, 2]]), triangles=10)
