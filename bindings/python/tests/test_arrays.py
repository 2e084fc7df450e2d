"""Arrays as people really pass them."""

import tracemalloc

import numpy as np
import pytest
import worley
from helpers import assert_same, centres

POINTS = np.random.default_rng(2).integers(0, 100, (6, 50, 3)).astype(float)


def unaligned(array):
    copy = np.empty(array.nbytes + 1, np.uint8)[1:].view(array.dtype).reshape(array.shape)
    copy[...] = array
    return copy


@pytest.mark.parametrize(
    "convert",
    [
        np.ndarray.tolist,
        np.asfortranarray,
        unaligned,
        lambda points: np.repeat(points, 2, axis=-1)[..., ::2],
        lambda points: points[::-1].copy()[::-1],
        *(
            lambda points, dtype=dtype: points.astype(dtype)
            for dtype in ["f2", "f4", ">f4", ">f8", "longdouble", "u1", "i2", "i8", "u8"]
        ),
    ],
)
def test_any_form_of_points(convert):
    assert_same(worley.sample(convert(POINTS)), worley.sample(POINTS))


def test_columns_run_against_the_axes():
    shape, options = (6, 10, 14), {"cells": (2, 3, 4), "tile": True}
    assert_same(worley.sample(centres(shape, (2, 3, 4)), **options), worley.noise(shape, **options))


def test_one_point_and_masked_points():
    assert_same(worley.sample((3, 4.5)), worley.sample([[3, 4.5]]).reshape(()))
    masked = np.ma.array([[1, 2], [3, 4]], mask=[[0, 0], [0, 1]])
    assert np.isnan(worley.sample(masked)).tolist() == [False, True]


def test_numpy_scalars_and_arrays_as_options():
    options = {"cells": np.array([2, 3]), "seed": np.uint32(7), "tile": np.True_, "phase": None}
    expected = worley.noise((8, 9), cells=(2, 3), seed=7, tile=True)
    assert_same(worley.noise(np.array([8, 9]), **options), expected)


@pytest.mark.parametrize("shape", [(0, 5), (5, 0), (0, 0), (3, 0, 4)])
def test_empty_arrays(shape):
    f1, labels = worley.noise(shape, value=["f1", "label"], tile=True)
    assert (f1.shape, f1.dtype, labels.shape, labels.dtype) == (shape, "f4", shape, "u4")
    assert worley.sample(np.empty((*shape, 3))).shape == shape
    assert worley.lazy(shape)[...].shape == shape
    assert worley.render("mud", shape)["color"].shape == (*shape, 3)


def test_large_results_are_aligned_and_writable():
    for array in worley.noise((300, 333), value=("f1", "id", "label")):
        assert array.ctypes.data % 64 == 0 and array.flags.c_contiguous and array.flags.writeable


def test_out_is_filled_in_place():
    out = (np.empty((900, 900), np.float32), np.empty((900, 900), np.uint32))
    tracemalloc.start()
    result = worley.noise(900, value=("f2", "id"), out=out)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 10_000
    assert result[0] is out[0] and result[1] is out[1]
    assert_same(out[0], worley.noise(900, value="f2"))
    assert_same(out[1], worley.noise(900, value="id"))


@pytest.mark.parametrize("view", [lambda a: a[..., 1], lambda a: a[::-1, :, 0].T, unaligned])
def test_strided_out(view):
    whole = np.full((20, 30, 3), -1, np.float32)
    out = view(whole)
    assert worley.noise(out.shape, out=out) is out
    assert_same(out, worley.noise(out.shape))
    assert (whole[..., 2] == -1).all()


def test_out_as_channels_or_as_one_stack():
    values = ("f1", "f2", "edge")
    expected = np.stack(worley.noise(20, value=values))
    stack, image = np.empty((3, 20, 20), np.float32), np.empty((20, 20, 3), np.float32)
    worley.noise(20, value=values, out=stack)
    worley.noise(20, value=values, out=np.moveaxis(image, -1, 0))
    assert_same(stack, expected)
    assert_same(np.moveaxis(image, -1, 0), expected)


def test_out_as_a_file(tmp_path):
    out = np.lib.format.open_memmap(tmp_path / "a.npy", "w+", np.float32, POINTS.shape[:-1])
    worley.sample(POINTS, out=out).flush()
    assert_same(np.load(tmp_path / "a.npy"), worley.sample(POINTS))


@pytest.mark.parametrize("shape", [(1500, 701), (3, 400_003), (37, 150, 201), (5, 7, 33, 130)])
def test_threads_do_not_change_the_bits(shape):
    for value in [("f1",), ("f2-f1", "label")]:
        one, several = (worley.noise(shape, value=value, threads=n) for n in (1, 5))
        assert_same(np.array(several), np.array(one))


def test_recipes_as_text_and_as_files(tmp_path):
    source, expected = worley.looks("mud"), worley.render("mud", 32, plates=8)
    assert_same(worley.render(source, 32, params={"plates": 8})["color"], expected["color"])
    for encoding in ["utf-8", "utf-8-sig", "utf-16"]:
        path = tmp_path / "mine.worley"
        path.write_text(source, encoding, newline="\r\n")
        for recipe in [path, str(path)]:
            maps = worley.render(recipe, 32, plates=8, output="height")
            assert list(maps) == ["height"]
            assert_same(maps["height"], expected["height"])


@pytest.mark.parametrize("look", worley.looks())
def test_every_look(look):
    assert all(np.isfinite(map).all() for map in worley.render(look, 16).values())
    assert "worley_look(" in worley.shader(look, lang="wgsl")
