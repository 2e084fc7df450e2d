"""Every format, read back by readers that we didn't write. Run by `cargo xtask test formats`.

The reference is always the same bake as a .npy, read by NumPy.
"""

import base64
import json
import os
import subprocess
from pathlib import Path

import numpy as np
import OpenImageIO as oiio
import pytest
import trimesh
from PIL import Image, ImageSequence

# A different slope in each channel, so that no swap of channels or axes goes unseen.
RAMPS = """
out grey = 0.1 * p.x + 0.8 * p.y
out pair = vec2(p.x, p.y * p.y)
out four = vec4(p.x, p.y, p.x * p.y, 1 - 0.5 * p.y)
out color = mix(mix(#102030, #f08040, p.x), #30ff90, p.y * (0.3 + 0.7 * phase))
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("ramps.worley").write_text(RAMPS)


def worley(line):
    command = [os.environ["WORLEY"], *line.split()]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def bake(line, name, options=""):
    """Writes `name`, and returns the same samples with a last axis of channels."""
    worley(f"{line} {options} -o {name}")
    worley(f"{line} -o reference.npy")
    reference = np.load("reference.npy")
    return reference[..., None] if "noise" in line or "grey" in line else reference


def read(name, frame=0, kind="float"):
    if name.endswith(".png"):
        subprocess.run(["pngcheck", "-q", name], check=True)
    config = oiio.ImageSpec()
    config.attribute("oiio:UnassociatedAlpha", 1)
    image = oiio.ImageInput.open(name, config)
    assert image, oiio.geterror()
    assert image.seek_subimage(frame, 0)
    pixels = image.read_image(frame, 0, 0, image.spec().nchannels, kind)
    assert pixels is not None, image.geterror()
    return pixels


def node(name):
    script = Path(__file__).with_name("read.mjs")
    return json.loads(
        subprocess.run(["node", script, name], check=True, stdout=subprocess.PIPE).stdout
    )


def srgb(linear):
    return np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)


def assert_rounded(pixels, expected, bits):
    np.testing.assert_allclose(pixels, expected.clip(0, 1), rtol=0, atol=0.5 / (2**bits - 1) + 6e-6)


@pytest.mark.parametrize(
    ("line", "shape", "kind"),
    [
        ("noise --size 5x4", (4, 5), "<f4"),
        ("noise --size 5x4x3x2 --value id", (2, 3, 4, 5), "<u4"),
        ("render ramps.worley --size 5x4 --frames 2", (2, 4, 5, 3), "<f4"),
        ("render ramps.worley --size 5x4x3 --output four", (3, 4, 5, 4), "<f4"),
    ],
)
def test_npy_shapes(line, shape, kind):
    worley(f"{line} -o a.npy")
    array = np.load("a.npy", mmap_mode="r")
    assert (array.shape, array.dtype.str, array.flags.c_contiguous) == (shape, kind, True)


@pytest.mark.parametrize("kind", ["<f4", ">f8", "<i8"])
@pytest.mark.parametrize("order", ["C", "F"])
def test_points_from_numpy(kind, order):
    points = np.arange(-12, 12).reshape(8, 3)
    np.save("at.npy", np.array(points, dtype=kind, order=order))
    np.savetxt("at.txt", points, header="x y z")
    worley("noise --at at.npy -o a.npy")
    worley("noise --at at.txt -o b.csv")
    table = np.loadtxt("b.csv", delimiter=",", skiprows=1, dtype="f4")
    np.testing.assert_array_equal(np.column_stack([points, np.load("a.npy")]), table)


@pytest.mark.parametrize("bits", [8, 16])
@pytest.mark.parametrize("output", ["grey", "pair", "four", "color"])
def test_png(output, bits):
    expected = bake(
        f"render ramps.worley --size 301x203 --output {output}", "a.png", f"--bits {bits}"
    )
    pixels = read("a.png")[..., : expected.shape[-1]]
    assert_rounded(pixels, srgb(expected) if output == "color" else expected, bits)
    chunks = subprocess.run(
        ["pngcheck", "-v", "a.png"], check=True, capture_output=True, text=True
    ).stdout
    assert ("sRGB" in chunks) == (output == "color")
    assert "gAMA" not in chunks


def test_noise_png():
    expected = bake("noise --size 700x300 --value f2 --range 0.2,1.1 --invert", "a.png")
    assert_rounded(read("a.png"), expected, 16)


def test_ids_as_colours():
    ids = bake("noise --size 200 --value id", "a.png").ravel()
    colours = [tuple(colour) for colour in read("a.png").reshape(-1, 3)]
    assert len(set(zip(ids, colours, strict=True))) == len(set(ids)) == len(set(colours))


@pytest.mark.parametrize("output", ["grey", "pair", "four", "color"])
def test_exr(output):
    expected = bake(f"render ramps.worley --size 301x203 --output {output}", "a.exr")
    np.testing.assert_array_equal(read("a.exr"), expected)


def test_exr_ids():
    expected = bake("noise --size 301x203 --value id", "a.exr")
    np.testing.assert_array_equal(read("a.exr", kind="uint32"), expected)


@pytest.mark.parametrize(("slices", "columns", "rows"), [(32, 8, 4), (128, 16, 8), (7, 3, 3)])
def test_atlas(slices, columns, rows):
    line = f"noise --size 40x27x{slices}"
    volume = bake(line, "a.exr")
    assert f"{columns} columns and {rows} rows of 40x27" in worley(f"{line} -o a.png")
    cut = read("a.exr").reshape(rows, 27, columns, 40, 1).swapaxes(1, 2).reshape(-1, 27, 40, 1)
    np.testing.assert_array_equal(cut[:slices], volume)
    assert not cut[slices:].any()


@pytest.mark.parametrize(
    ("output", "bits", "vk_format", "kind", "channels"),
    [
        ("grey", 8, 9, "u1", 1),
        ("pair", 16, 77, "<u2", 2),
        ("four", 8, 37, "u1", 4),
        ("four", 32, 109, "<f4", 4),
        ("color", 8, 43, "u1", 4),
    ],
)
def test_ktx2(output, bits, vk_format, kind, channels):
    expected = bake(
        f"render ramps.worley --size 9x7x5 --output {output}", "a.ktx2", f"--bits {bits}"
    )
    texture = node("a.ktx2")
    header = [
        texture[key] for key in ("vkFormat", "typeSize", "pixelWidth", "pixelHeight", "pixelDepth")
    ]
    assert header == [vk_format, bits // 8, 9, 7, 5]
    [descriptor], [level] = texture["dataFormatDescriptor"], texture["levels"]
    assert descriptor["transferFunction"] == (2 if output == "color" else 1)
    assert len(descriptor["samples"]) == channels
    texels = np.frombuffer(base64.b64decode(level), kind).reshape(5, 7, 9, channels)
    texels = texels[..., : expected.shape[-1]] / (1 if bits == 32 else 2**bits - 1)
    assert_rounded(texels, srgb(expected) if output == "color" else expected, bits)


@pytest.mark.parametrize("size", ["9x7", "9x7x5"])
@pytest.mark.parametrize(("output", "bits"), [("grey", 8), ("grey", 16), ("four", 8), ("color", 8)])
def test_dds(size, output, bits):
    line = f"render ramps.worley --size {size} --output {output}"
    expected = bake(line, "a.dds", f"--bits {bits}")
    pixels = read("a.dds")[..., : expected.shape[-1]]
    assert pixels.shape == expected.shape
    # OpenImageIO decodes only the first slice, to 8 bits. The rest must be as in the KTX2.
    first, wanted = (array.reshape(-1, 7, 9, array.shape[-1])[0] for array in (pixels, expected))
    np.testing.assert_allclose(first, srgb(wanted) if output == "color" else wanted, atol=1 / 255)
    worley(f"{line} --bits {bits} -o a.ktx2")
    dds = Path("a.dds").read_bytes()
    assert dds[148 if dds[84:88] == b"DX10" else 128 :] == base64.b64decode(
        node("a.ktx2")["levels"][0]
    )


@pytest.mark.parametrize(("name", "mean_error"), [("a.png", 0.001), ("a.gif", 0.012)])
def test_animation(name, mean_error):
    expected = srgb(bake("render ramps.worley --size 301x203 --frames 3", name, "--fps 20"))
    with Image.open(name) as film:
        assert (film.n_frames, film.info["loop"], film.info["duration"]) == (3, 0, 50)
        frames = [np.asarray(frame.convert("RGB")) / 255 for frame in ImageSequence.Iterator(film)]
    assert np.abs(frames - expected).mean() < mean_error
    assert np.abs(read(name)[..., :3] - expected[0]).mean() < mean_error


def test_packed_maps():
    worley("material mud --size 96x64 --for godot -o godot")
    worley("material mud --size 96x64 --for unity -o unity")
    orm, rough = read("godot/mud_orm.png"), read("godot/mud_roughness.png")
    np.testing.assert_array_equal(orm, np.dstack([read("godot/mud_ao.png"), rough, 0 * rough]))
    smooth = read("unity/mud_metallic_smoothness.png")
    np.testing.assert_allclose(smooth, np.dstack([0 * orm, 1 - rough]), atol=1.01 / 255)
    assert_rounded(read("unity/mud_height.png"), read("godot/mud_height.exr"), 16)
    for path in Path("unity").iterdir():
        assert (b"sRGB" in path.read_bytes()[:64]) == (path.name == "mud_albedo.png")


def test_glb():
    Path('a"é.worley').write_text(worley("looks mud"))
    worley('material a"é.worley --size 64 --for gltf -o .')
    report = node('a"é.glb')
    assert report["issues"]["messages"] == []
    assert report["info"]["totalTriangleCount"] == 12
    assert [item["image"]["width"] for item in report["info"]["resources"] if "image" in item] == [
        64
    ] * 3


def test_glb_sphere():
    worley("material mud --size 64 --projection equirect --for gltf -o .")
    assert node("mud.glb")["issues"]["messages"] == []
    sphere = trimesh.load_mesh("mud.glb")
    assert sphere.volume == pytest.approx(np.pi / 6, rel=0.01)


def test_cube_textures():
    line = "render ramps.worley --output four --size 8 --projection cube"
    faces = bake(line, "a.ktx2")
    texture = node("a.ktx2")
    assert [texture[key] for key in ["faceCount", "pixelWidth", "pixelHeight"]] == [6, 8, 8]
    texels = np.frombuffer(base64.b64decode(texture["levels"][0]), np.uint8)
    assert_rounded(texels.reshape(faces.shape) / 255, faces, 8)
    worley(f"{line} -o a.dds")
    assert oiio.ImageInput.open("a.dds").spec()["textureformat"] == "CubeFace Environment"


def test_raw():
    heights = bake("render ramps.worley --output grey --size 9x5 --edges shared", "a.raw")
    assert_rounded(np.fromfile("a.raw", "<u2").reshape(heights.shape) / 65535, heights, 16)


def test_glb_with_emission():
    worley("material stained-glass --size 32 --for gltf -o .")
    assert node("stained-glass.glb")["issues"]["messages"] == []
    worn = trimesh.load_mesh("stained-glass.glb").visual.material
    assert list(worn.emissiveFactor) == [1, 1, 1]
    textures = {
        "albedo": worn.baseColorTexture,
        "normal": worn.normalTexture,
        "orm": worn.occlusionTexture,
        "emission": worn.emissiveTexture,
    }
    for name, texture in textures.items():
        np.testing.assert_array_equal(texture, read(f"stained-glass_{name}.png", kind="uint8"))
