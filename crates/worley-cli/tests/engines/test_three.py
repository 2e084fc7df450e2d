"""GLSL in three.js, in Chromium. Run by `cargo xtask test three`."""

import base64
import json
import subprocess
from pathlib import Path

from exports import (
    HERE,
    PHASE,
    SEED,
    SIDE,
    assert_same_picture,
    bake_pictured,
    colored_looks,
    render,
    snippets,
    worley,
)


def test_every_look_matches_the_cpu_and_lines_up_with_a_baked_map(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    looks = colored_looks()
    snippet, binding = snippets("three.js", "js")
    jobs = []
    for name, source in looks.items():
        render(source, f"{name}.png")
        glsl = worley("shader", source, "--seed", SEED)
        jobs.append({"picture": f"{name}-drawn.png", "glsl": glsl, "snippet": snippet})
    texture = base64.b64encode(Path("mud.png").read_bytes()).decode()
    jobs.append({"picture": "mud-baked.png", "texture": texture})

    bake_pictured()
    as_data = binding.replace("photo", "mask").replace("SRGBColorSpace", "NoColorSpace")
    glsl = worley("shader", "pictured.worley")
    pictured = snippet + binding + as_data
    jobs.append({"picture": "pictured-drawn.png", "glsl": glsl, "snippet": pictured})

    jobs = json.dumps([job | {"side": SIDE, "phase": PHASE} for job in jobs])
    subprocess.run(["node", HERE / "three.mjs"], input=jobs, text=True, check=True)
    for name in [*looks, "pictured"]:
        assert_same_picture(f"{name}-drawn.png", f"{name}.png")
    assert_same_picture("mud-drawn.png", "mud-baked.png")
