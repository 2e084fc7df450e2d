"""What the tests of exports share. `cargo xtask test godot hlsl tint three` sets their variables."""

import os
import re
import subprocess
from pathlib import Path

import numpy as np
from PIL import Image

HERE = Path(__file__).parent
MANUAL = (HERE.parents[3] / "docs/shaders.md").read_text()
# No float holds this seed, and no signed integer.
SIDE, PHASE, SEED = 96, 0.25, 3_000_000_001

# The recipe that has every operation, with all of its outputs folded into one colour.
AWKWARD = (HERE.parents[2] / "worley-gpu/tests/gpu/awkward.worley").read_text()
EVERY_OPERATION = f"""{AWKWARD.replace("out color", "ramps").replace("out COLOR", "clamps")}
vectors = texture2D + step + clamps + half + input + vec + ramps + nested + chosen
out color = rgb(0.5 + 0.4 * sin(vectors + dot(main + sizes + equal + streams, 1)))
"""

# Likewise for scatters.
SCATTERS = (HERE.parents[2] / "worley-gpu/tests/gpu/scatters.worley").read_text()
EVERY_SCATTER = f"""{SCATTERS}
out color = rgb(0.5 + 0.4 * sin(count + dents + inner + places + dot(tops, 1)))
"""

# Both kinds of image, inside and outside the tile, and with transparency.
PICTURED = """param photo = image
param mask = image(data)
at = 1.7 * p - 0.3
out color = mix(sample(photo, at), sample(photo, at, edge: clamp), sample(mask, p).y)
set alpha = 0.3 + p.x
"""

# A material with steep, smooth hills, which a baked normal map holds exactly.
HILLS = """hills = noise(p, count: 3) - 0.5 * cells(p, count: 2, smoothness: 1, jitter: 0.5).smooth
out color = mix(#c08040, #80a0c0, 0.5 + noise(p, count: 2, seed: 1))
out height = 0.7 + 0.4 * hills
out roughness = 0.8
out ao = 1
set relief = 0.3
"""


def worley(*arguments):
    command = [os.environ["WORLEY"], *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def snippets(section, language):
    """The blocks of code under a heading of the manual."""
    text = MANUAL.split(f"\n## {section}\n")[1].split("\n## ")[0]
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def corpus(extension):
    """The files of `crates/worley-gpu/tests/gpu/corpus.rs`, in one language."""
    files = sorted(Path(os.environ["WORLEY_CORPUS"]).glob(f"*.{extension}"))
    assert {file.name.split("-")[0] for file in files} == {"look", "noise", "generated"}
    return files


def use_everything(file, vector):
    """Statements that add every result of a file of the corpus to `sum`, at the position `p`.

    A compiler would drop the code behind a result that nothing read.
    """
    position = "p." + "xyzw"[: int(file.stem[-1])]
    if file.name.startswith("noise"):
        struct, call = "WorleyCells", f"worley_cells({position})"
    elif "worley_surface(" in file.read_text():
        surface = "p.xy, p.zw, p.wx" if position == "p.xy" else "p.xyz, p.yzw, p.zwx, p.wxy"
        struct, call = "WorleyLook", f"worley_surface({surface}, p.w, worley_defaults())"
    else:
        struct, call = "WorleyLook", f"worley_look({position}, p.w, worley_defaults())"
    body = file.read_text().split(f"struct {struct} {{")[1].split("\n};")[0]
    members = re.findall(r"^ +\w+?(\d?) (\w+);", body, re.MULTILINE)
    terms = [
        f"dot({vector}{width}(result.{name}), p.{'xyzw'[: int(width)]})"
        if width
        else f"float(result.{name})"
        for width, name in members
    ]
    return f"{struct} result = {call};\nfloat sum = {' + '.join(terms)};"


def colored_looks():
    """What to draw, by name: the looks that have a colour and need no texture, and two more files."""
    Path("scatters.worley").write_text(EVERY_SCATTER)
    Path("operations.worley").write_text(EVERY_OPERATION)
    names = [line.split()[0] for line in worley("looks").splitlines()]
    texts = {name: worley("looks", name) for name in names}
    names = [
        name
        for name, text in texts.items()
        if re.search(r"^out color\b", text, re.MULTILINE) and not re.search(r"= image\b", text)
    ]
    return {name: name for name in names} | {
        name: f"{name}.worley" for name in ["operations", "scatters"]
    }


def render(look, file, *options):
    """Bakes on the CPU what a shader draws: the colour at each pixel's centre, unlit."""
    fixed = f"--output color --antialias 1 --size {SIDE} --phase {PHASE} --seed {SEED}"
    worley("render", look, *fixed.split(), *options, "-o", file)


def bake_pictured():
    """Writes `pictured.worley`, its picture `wall.png`, and what the CPU makes of them."""
    Path("pictured.worley").write_text(PICTURED)
    speckles = np.random.default_rng(1).integers(256, size=(5, 7, 3), dtype=np.uint8)
    Image.fromarray(speckles).save("wall.png")
    render("pictured.worley", "pictured.png", "--set", "photo=wall.png", "--set", "mask=wall.png")


def bake_hills(engine):
    """Writes `hills.worley`, and its maps into the folder `maps`."""
    Path("hills.worley").write_text(HILLS)
    worley("material", "hills.worley", "--for", engine, "--size", SIDE, "-o", "maps")


def assert_lit_alike(found, wanted, flat):
    """`flat` is the same material with no normal, to show that the lamp tells them apart."""
    errors = [np.abs(pixels(file) - pixels(wanted)).mean() for file in [found, flat]]
    assert errors[0] < 1.5 and errors[1] > 8, f"{found}: {errors}"


def pixels(file):
    with Image.open(file) as image:
        return np.asarray(image.convert("RGB"), dtype=int)


def assert_same_picture(found, wanted, levels=1):
    """Allows for the few pixels at a hard edge, where a rounding error picks the side."""
    drawn, baked = pixels(found), pixels(wanted)
    errors = np.abs(drawn - baked).max(axis=-1)
    assert np.quantile(errors, 0.995) <= levels, f"{found} is not {wanted}"
    # The other side of an edge is somewhere among the pixel's neighbours.
    shifts = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1)]
    around = np.stack([np.roll(baked, shift, axis=(0, 1)) for shift in shifts])
    beyond = np.maximum(around.min(axis=0) - drawn, drawn - around.max(axis=0))
    assert beyond.max() <= levels, f"{found} has a pixel that no edge in {wanted} explains"
