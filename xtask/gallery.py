"""Bakes the pictures of the manual, and lays them out as labelled sheets: gallery.py WORLEY FOLDER."""

import contextlib
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

WORLEY, FOLDER = sys.argv[1], Path(sys.argv[2])
SIDE, GAP = 300, 6
# The README's picture, row by row. The other looks go on a second sheet.
BEST = [
    *("gravel", "foam", "leopard", "mosaic"),
    *("lava", "terrazzo", "suds", "bark"),
    *("scales", "playa", "crystals", "rubble"),
    *("shatter", "leather", "caustics", "paper"),
]
VALUES = ["f1", "f2", "f2-f1", "f1*f2", "edge", "round", "smooth", "id"]
SETTINGS = ["--metric manhattan", "--layout hex --jitter 0.3", "--octaves 4", "--warp 0.5"]
MAPS = ["albedo", "normal", "height", "ao"]


def worley(*arguments: str | Path) -> str:
    return subprocess.run(
        [WORLEY, *arguments], check=True, stdout=subprocess.PIPE, text=True
    ).stdout


def load(path: Path) -> Image.Image:
    with Image.open(path) as image:
        is_deep = image.mode == "I;16"
        shown = (image.point(lambda level: level / 257) if is_deep else image).convert("RGBA")
        return Image.alpha_composite(Image.new("RGBA", shown.size, "white"), shown).convert("RGB")


def bake(line: str, scratch: Path) -> Image.Image:
    worley(*line.split(), "--size", str(SIDE), "-o", scratch / "tile.png")
    return load(scratch / "tile.png")


def sheet(name: str, tiles: dict[str, Image.Image]) -> None:
    """Saves `tiles` four to a row, each with its label."""
    pitch, rows = SIDE + GAP, (len(tiles) + 3) // 4
    page = Image.new("RGB", (4 * pitch - GAP, rows * pitch - GAP), "white")
    draw, font = ImageDraw.Draw(page), ImageFont.load_default(16)
    for index, (label, tile) in enumerate(tiles.items()):
        x, y = index % 4 * pitch, index // 4 * pitch
        page.paste(tile, (x, y))
        draw.rectangle((x, y, x + font.getlength(label) + 12, y + 24), fill="#1c1c1c")
        draw.text((x + 6, y + 3), label, font=font, fill="white")
    page.save(FOLDER / name, quality=85, method=6)
    print(FOLDER / name)


def examples(scratch: Path) -> dict[str, Image.Image]:
    """Those of the language's reference. Each is saved under the first word of its comment."""
    page = (FOLDER.parent / "language.md").read_text("utf-8")
    for text, word in re.findall(r"```worley\n(// (\w+).*?)```", page, re.DOTALL):
        (scratch / f"{word.lower()}.worley").write_text(text, "utf-8")
    labels = ["confetti", "rain", "rain --output height", "gravel"]
    with contextlib.chdir(scratch):
        return {
            label: bake("render " + re.sub(r"^\w+", r"\g<0>.worley", label), scratch)
            for label in labels
        }


def main(scratch: Path) -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    looks = [line.split()[0] for line in worley("looks").splitlines()]
    flat = [look for look in looks if "set volume" not in worley("looks", look)]
    others = [look for look in flat if look not in BEST]
    for name, shown in [("looks.webp", BEST), ("more-looks.webp", others)]:
        sheet(name, {look: bake(f"render {look}", scratch) for look in shown})

    noise = {value: f"--value {value}" for value in VALUES} | {line: line for line in SETTINGS}
    sheet(
        "values.webp",
        {label: bake(f"noise --cells 5 {line}", scratch) for label, line in noise.items()},
    )

    worley("material", "mud", "--size", str(SIDE), "-o", scratch)
    sheet("material.webp", {f"mud_{name}": load(scratch / f"mud_{name}.png") for name in MAPS})
    sheet("language.webp", examples(scratch))


with tempfile.TemporaryDirectory() as temporary:
    main(Path(temporary))
