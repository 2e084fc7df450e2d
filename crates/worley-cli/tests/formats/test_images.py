"""Pictures that other people's writers made, as image parameters; and transparency, read back."""

import os
import struct
import subprocess
import zlib
from pathlib import Path

import numpy as np
import OpenImageIO as oiio
import pytest
import trimesh
from PIL import Image, ImageCms, ImageOps
from test_formats import assert_rounded, node, read, srgb, worley

RECIPES = {
    "color": "param photo = image; out v = vec4(sample(photo, p), sample_alpha(photo, p))",
    "data": "param photo = image(data); out v = sample(photo, p)",
    "clear": "out color = mix(#f08040, #3090ff, p.y); out height = p.y; set alpha = p.x",
}
# Sides that are powers of two put each sample exactly on a texel.
PIXELS = np.random.default_rng(1).integers(0, 256, (8, 16, 4), dtype=np.uint8)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in RECIPES.items():
        Path(f"{name}.worley").write_text(text)


def sampled(name, kind="color", size="16x8"):
    worley(f"render {kind}.worley --set photo={name} --size {size} --antialias 1 -o out.npy")
    return np.load("out.npy")


def shown(name, size="16x8"):
    """In levels of sRGB."""
    pixels = sampled(name, size=size)
    pixels[..., :3] = srgb(pixels[..., :3])
    return 255 * pixels


def write(name, pixels, channels=None, **fields):
    height, width, count = pixels.shape
    spec = oiio.ImageSpec(
        width,
        height,
        count,
        pixels.dtype.name.replace("float16", "half").replace("float32", "float"),
    )
    spec.attribute("oiio:UnassociatedAlpha", 1)
    if channels:
        spec.channelnames = channels
    spec.attribute("compression", fields.pop("compression", "zip"))
    for field, value in fields.items():
        setattr(spec, field, value)
    out = oiio.ImageOutput.create(name)
    assert out.open(name, spec) and out.write_image(pixels) and out.close(), out.geterror()


def chunk(kind, body):
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


@pytest.mark.parametrize("mode", ["1", "L", "LA", "P", "P with alpha", "RGB", "RGBA"])
def test_png_modes(mode):
    picture = Image.fromarray(PIXELS)
    picture = picture.quantize(16) if "alpha" in mode else picture.convert(mode)
    picture.save("a.png")
    expected = np.asarray(Image.open("a.png").convert("RGBA"))
    np.testing.assert_allclose(shown("a.png"), expected, atol=1e-3)
    np.testing.assert_allclose(255 * sampled("a.png", "data"), expected, atol=1e-3)


@pytest.mark.parametrize("channels", [[0], [0, 3], [0, 1, 2], [0, 1, 2, 3]])
def test_png_of_16_bits(channels):
    pixels = np.random.default_rng(2).integers(0, 65536, (8, 16, 4), dtype=np.uint16)
    write("a.png", np.ascontiguousarray(pixels[..., channels]))
    found = sampled("a.png", "data")[..., channels]
    np.testing.assert_allclose(65535 * found, pixels[..., channels], atol=0.01)


@pytest.mark.parametrize("mode", ["L", "RGB", "CMYK"])
@pytest.mark.parametrize("progressive", [False, True])
def test_jpeg_whatever_its_name(mode, progressive):
    picture = Image.fromarray(PIXELS[..., :3]).convert(mode)
    picture.save("a.png", "JPEG", progressive=progressive, subsampling=0)
    expected = np.asarray(Image.open("a.png").convert("RGBA"))
    np.testing.assert_allclose(shown("a.png"), expected, atol=4)


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("name", ["a.jpg", "a.png"])
def test_a_photo_stands_as_viewers_show_it(name, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    Image.fromarray(PIXELS[..., 0]).save(name, exif=exif)
    upright = ImageOps.exif_transpose(Image.open(name)).convert("RGBA")
    np.testing.assert_allclose(shown(name, "{}x{}".format(*upright.size)), upright, atol=2)


def test_colour_profiles_and_gamma():
    picture = Image.fromarray(PIXELS)
    picture.save("plain.png")
    standard = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB"))
    picture.save("srgb.png", icc_profile=standard.tobytes())
    picture.save("broken.png", icc_profile=b"not a profile")
    for name in ["srgb.png", "broken.png"]:
        np.testing.assert_array_equal(sampled(name), sampled("plain.png"))

    # A profile whose red and blue primaries have changed places.
    swapped = standard.tobytes().replace(b"rXYZ", b"?XYZ").replace(b"bXYZ", b"rXYZ")
    picture.save("swapped.png", icc_profile=swapped.replace(b"?XYZ", b"bXYZ"))
    np.testing.assert_allclose(shown("swapped.png"), PIXELS[..., [2, 1, 0, 3]], atol=1.5)
    np.testing.assert_array_equal(sampled("swapped.png", "data"), sampled("plain.png", "data"))

    plain, header = Path("plain.png").read_bytes(), 33
    for gamma, expected in [(100_000, PIXELS / 255), (45_455, sampled("plain.png"))]:
        tag = chunk(b"gAMA", struct.pack(">I", gamma))
        Path("gamma.png").write_bytes(plain[:header] + tag + plain[header:])
        np.testing.assert_allclose(sampled("gamma.png"), expected, atol=1e-3)


@pytest.mark.parametrize("compression", ["none", "rle", "zip", "piz", "dwaa"])
@pytest.mark.parametrize("kind", [np.float16, np.float32])
def test_exr(kind, compression):
    write("a.exr", (PIXELS / [16, 16, 16, 256] + 1 / 256).astype(kind), compression=compression)
    stored = read("a.exr")
    slack = 0.01 if compression == "dwaa" else 1e-6
    np.testing.assert_allclose(sampled("a.exr", "data"), stored, rtol=slack)
    straight = stored[..., :3] / stored[..., 3:]
    np.testing.assert_allclose(sampled("a.exr")[..., :3], straight, rtol=slack)


def test_exr_channels_and_windows():
    pixels = PIXELS.astype(np.float32)
    for name in ["Y", "Z"]:
        write("a.exr", pixels[..., :1].copy(), [name])
        np.testing.assert_array_equal(sampled("a.exr")[..., :3], pixels[..., [0, 0, 0]])
    write(
        "a.exr", pixels, [f"View.Combined.{name}" for name in "RGBA"], tile_width=8, tile_height=8
    )
    np.testing.assert_array_equal(sampled("a.exr", "data"), pixels)
    write("a.exr", pixels[:4, :8].copy(), x=12, y=-1, full_width=16, full_height=8)
    expected = np.zeros_like(pixels)
    expected[:3, 12:] = pixels[1:4, :4]
    np.testing.assert_array_equal(sampled("a.exr", "data"), expected)


def test_a_cut_out_has_no_dark_fringe():
    pixels = np.zeros_like(PIXELS)
    pixels[2:5, 3:9] = [255, 128, 0, 255]
    Image.fromarray(pixels).save("a.png")
    found = shown("a.png", "64x32")
    visible = found[found[..., 3] > 0]
    assert visible[:, 3].min() < 16
    np.testing.assert_allclose(visible[:, :3] - [255, 128, 0], 0, atol=1e-3)
    np.testing.assert_allclose(255 * sampled("a.png", "data"), pixels, atol=1e-3)


def test_bad_pictures_are_refused_with_their_cause():
    def refusal(contents):
        Path("bad").write_bytes(contents)
        line = "render color.worley --set photo=bad -o out.png"
        done = subprocess.run(
            [os.environ["WORLEY"], *line.split()], capture_output=True, text=True, check=False
        )
        assert done.returncode == 1 and "cannot read bad" in done.stderr, done.stderr
        return done.stderr

    picture = Image.fromarray(PIXELS[..., :3]).resize((256, 256))
    write("a.exr", np.asarray(picture, np.float32))
    for name in ["a.png", "a.jpg", "a.gif"]:
        picture.save(name)
    for name in ["a.png", "a.jpg", "a.exr"]:
        whole = Path(name).read_bytes()
        assert all("damaged" in refusal(whole[:end]) for end in [20, len(whole) // 2])
    assert "this is Gif" in refusal(Path("a.gif").read_bytes())
    assert "empty" in refusal(b"")
    png = Path("a.png").read_bytes()
    vast = chunk(b"IHDR", struct.pack(">II", 60_000, 60_000) + png[24:29])
    assert "16384 pixels a side" in refusal(png[:8] + vast + png[33:])
    write("a.exr", np.full((1, 1, 3), np.inf, np.float32))
    assert "infinite" in refusal(Path("a.exr").read_bytes())


def test_alpha_reaches_every_format():
    line = "render clear.worley --size 16x8 --antialias 1"
    for ending in ["npy", "png", "exr", "dds", "ktx2", "gif"]:
        worley(f"{line} -o a.{ending}")
    linear = np.load("a.npy")
    color, alpha = linear[..., :3], linear[..., 3:]
    np.testing.assert_array_equal(alpha[0, :, 0], (np.arange(16) + 0.5) / 16)
    encoded = np.concatenate([srgb(color), alpha], axis=-1)
    assert_rounded(read("a.png"), encoded, 8)
    assert b"sRGB" in Path("a.png").read_bytes()
    assert_rounded(np.asarray(Image.open("a.dds")) / 255, encoded, 8)
    texels = np.frombuffer(Path("a.ktx2").read_bytes()[-linear.size :], np.uint8)
    assert_rounded(texels.reshape(linear.shape) / 255, encoded, 8)
    np.testing.assert_array_equal(read("a.exr"), np.concatenate([color * alpha, alpha], axis=-1))
    np.testing.assert_allclose(sampled("a.exr"), linear, rtol=1e-6)

    # More colours than a palette holds, and black among them.
    Path("clear.worley").write_text("out color = rgb(p.x - 0.6, p.y - 0.2, 0); set alpha = p.x")
    worley("render clear.worley --size 128 -o a.gif")
    gif = np.asarray(Image.open("a.gif").convert("RGBA"))
    assert (gif[:, :64, 3] == 0).all() and (gif[:, 64:, 3] == 255).all()


def test_alpha_reaches_a_glb():
    worley("material clear.worley --size 16 --for gltf -o .")
    assert node("clear.glb")["issues"]["messages"] == []
    worn = trimesh.load_mesh("clear.glb").visual.material
    assert worn.alphaMode == "BLEND"
    alpha = np.asarray(worn.baseColorTexture)[..., 3]
    np.testing.assert_array_equal(alpha, Image.open("clear_alpha.png"))
    assert alpha[0, 0] < 16 and alpha[0, -1] > 240
