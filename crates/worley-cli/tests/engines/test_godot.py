"""Shaders, materials and volumes in Godot 4. Run by `cargo xtask test godot`."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from exports import (
    HERE,
    PHASE,
    SEED,
    SIDE,
    assert_lit_alike,
    assert_same_picture,
    bake_hills,
    bake_pictured,
    colored_looks,
    corpus,
    pixels,
    render,
    snippets,
    use_everything,
    worley,
)

RENDERERS = ["forward_plus", "mobile", "gl_compatibility"]
WITH_UVS, WITHOUT_UVS, CANVAS = snippets("Godot 4", "glsl")
UNLIT = """shader_type {kind};
render_mode unshaded;
#include "res://{name}.gdshaderinc"

void fragment() {{
    {target} = worley_look(UV, {phase}, worley_inspector()).color;
}}
"""
UNLIT_TEXTURE = """[gd_resource type="StandardMaterial3D" format=3]
[ext_resource type="Texture2D" path="{}" id="albedo"]
[resource]
shading_mode = 0
texture_filter = 0
albedo_texture = ExtResource("albedo")
"""


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # Godot keeps its settings and logs here, and not among the user's own. So does its Mesa
    # with its cache, which another version of Mesa may be using.
    for kind in ["CONFIG", "DATA", "CACHE"]:
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(tmp_path / ".home"))
    Path("project.godot").write_text("config_version=5\n")


def godot(*arguments):
    """Godot's exit status is 0 even after an error, so its log is read too."""
    screen = [] if "--headless" in arguments else ["xvfb-run", "--auto-servernum"]
    command = [*screen, os.environ["GODOT"], "--audio-driver", "Dummy", *map(str, arguments)]
    done = subprocess.run(
        command,
        check=False,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=1200,
    )
    assert done.returncode == 0 and "ERROR" not in done.stdout, done.stdout[-20000:]
    return done.stdout


def describe(files):
    godot("--headless", "--script", HERE / "describe.gd", "--", *files)
    return json.loads(Path("described.json").read_text())


def draw(renderer, jobs):
    """Each job has a `picture` to write, a `resource` to draw and a `scene`: 3d, 2d or hdr.

    It may `set` a shader's uniforms or a material's properties, and in 3D give an `exposure`, a
    `tilt` in degrees, and whether it is `lit`.
    """
    Path("jobs.json").write_text(json.dumps([{"side": SIDE} | job for job in jobs]))
    options = ["--resolution", "64x64", "--rendering-method", renderer]
    log = godot(*options, "--script", HERE / "draw.gd")
    # Without Vulkan, Godot falls back on Compatibility.
    assert ("Compatibility" in log) == (renderer == "gl_compatibility"), log


def shader_job(name, scene):
    """Draws the colour of `name.gdshaderinc`, unlit and unfiltered."""
    kind, target = ("spatial", "ALBEDO") if scene == "3d" else ("canvas_item", "COLOR.rgb")
    shader = Path(f"{name}-{scene}.gdshader")
    shader.write_text(UNLIT.format(kind=kind, name=name, target=target, phase=PHASE))
    return {"picture": f"{shader.stem}.png", "resource": shader.name, "scene": scene}


@pytest.mark.parametrize("renderer", ["forward_plus", "gl_compatibility"])
def test_the_manuals_materials_are_lit_as_the_baked_one(renderer):
    bake_hills("godot")
    worley("shader", "hills.worley", "-o", "mud.gdshaderinc")
    # Ridges that are the same in 2D and in 3D, where the quad's corner is at (-0.5, 0.5).
    ridges = "out color = #aaa; out roughness = 0.8; out ao = 1; set relief = 0.1\nout height = "
    Path("flat.worley").write_text(ridges + "sin(tau * (p.x + p.y))")
    Path("solid.worley").write_text(ridges + "sin(tau * (p.x - p.y))")
    worley("shader", "flat.worley", "-o", "flat.gdshaderinc")
    worley("shader", "solid.worley", "--dim", 3, "-o", "solid.gdshaderinc")
    shaders = {
        "hills": WITH_UVS,
        "canvas": CANVAS,
        "flat": WITH_UVS.replace("mud", "flat"),
        "solid": WITHOUT_UVS.replace("mud", "solid"),
        "level": WITHOUT_UVS.replace("mud", "solid").replace("look.normal", "facing"),
    }
    jobs = []
    for name, code in shaders.items():
        Path(f"{name}.gdshader").write_text(code)
        scene = "2d" if name == "canvas" else "3d"
        jobs.append({"picture": f"{name}.png", "resource": f"{name}.gdshader", "scene": scene})
    for name, is_bumpy in [("baked", True), ("smooth", False)]:
        settings = {"heightmap_enabled": False, "normal_enabled": is_bumpy}
        job = {"picture": f"{name}.png", "resource": "maps/hills.tres", "set": settings}
        jobs.append(job | {"scene": "3d"})
    godot("--headless", "--import")
    draw(renderer, [job | {"lit": True} for job in jobs])
    assert_lit_alike("hills.png", "baked.png", "smooth.png")
    assert_lit_alike("solid.png", "flat.png", "level.png")
    assert_same_picture("canvas.png", "maps/hills_albedo.png", levels=2)


def test_the_corpus_compiles():
    shaders = []
    for file in corpus("gdshaderinc"):
        shutil.copy(file, ".")
        shaders.append(f"{file.stem}.gdshader")
        Path(shaders[-1]).write_text(f"""shader_type canvas_item;
            #include "{file.name}"
            uniform vec4 place;
            void fragment() {{
                vec4 p = place + UV.xyxy;
                {use_everything(file, "vec")}
                COLOR = vec4(sum);
            }}""")
    described = describe(shaders)
    assert [name for name in shaders if "place" not in described[name]["uniforms"]] == []
    # To draw, Godot prints its own GLSL, which must compile in its turn. Other tests draw the looks.
    jobs = [
        {"picture": "drawn.png", "resource": name, "scene": "2d", "side": 2}
        for name in shaders
        if not name.startswith("look")
    ]
    draw("gl_compatibility", jobs)


@pytest.mark.parametrize("renderer", RENDERERS)
def test_every_look_matches_the_cpu(renderer):
    looks = colored_looks()
    jobs = []
    for name, source in looks.items():
        worley("shader", source, "--short", "--seed", SEED, "-o", f"{name}.gdshaderinc")
        render(source, f"{name}.png")
        Path(f"{name}.tres").write_text(UNLIT_TEXTURE.format(f"{name}.png"))
        baked = {"picture": f"{name}-baked.png", "resource": f"{name}.tres", "scene": "3d"}
        jobs += [shader_job(name, "3d"), shader_job(name, "2d"), baked]
    godot("--headless", "--import")
    draw(renderer, jobs)
    for name in looks:
        assert_same_picture(f"{name}-2d.png", f"{name}.png")
        assert_same_picture(f"{name}-3d.png", f"{name}.png", levels_in_3d(renderer))
        # A texture loses the same levels, so between it and the shader there is only rounding.
        assert np.abs(pixels(f"{name}-3d.png") - pixels(f"{name}-baked.png")).mean() < 0.5, name


def levels_in_3d(renderer):
    """Mobile keeps 10 bits of linear light, and Compatibility approximates sRGB's curve."""
    return 1 if renderer == "forward_plus" else 8


@pytest.mark.parametrize("renderer", RENDERERS)
def test_the_inspector_sets_numbers_colours_and_the_seed(renderer):
    Path("a.worley").write_text("""param count = 3 in 1..9
        param tint = #203040
        out color = mix(tint, #f0c080, random(cells(p, count: count).id))""")
    worley("shader", "a.worley", "-o", "a.gdshaderinc")
    render("a.worley", "a.png", "--set", "count=5", "--set", "tint=#3366cc")
    uniforms = {
        "worley_param_count": "5.0",
        "worley_param_tint": "Color(0.2, 0.4, 0.8, 1)",
        "worley_param_seed": str(SEED),
        # The editor saves every uniform with a material, changed or not.
        "worley_reference_grey": "Color(0.5, 0.5, 0.5, 1)",
    }
    scenes = ["3d", "2d", "hdr"]
    draw(renderer, [shader_job("a", scene) | {"set": uniforms} for scene in scenes])
    for scene in scenes:
        levels = levels_in_3d(renderer) if scene == "3d" else 1
        assert_same_picture(f"a-{scene}.png", "a.png", levels)


@pytest.mark.parametrize("renderer", RENDERERS)
def test_images_match_the_cpu(renderer):
    bake_pictured()
    worley("shader", "pictured.worley", "-o", "pictured.gdshaderinc")
    godot("--headless", "--import")
    uniforms = {f"worley_image_{name}": 'Resource("res://wall.png")' for name in ["photo", "mask"]}
    scenes = ["3d", "2d"]
    draw(renderer, [shader_job("pictured", scene) | {"set": uniforms} for scene in scenes])
    for scene in scenes:
        levels = levels_in_3d(renderer) if scene == "3d" else 1
        assert_same_picture(f"pictured-{scene}.png", "pictured.png", levels)


def test_a_density_follows_a_picture():
    bake_pictured()
    # Tiles are several pixels wide, as the comparison needs to tell an edge from a fault.
    render("tessera", "tessera.png", "--set", "photo=wall.png", "--set", "tiles=8")
    worley("shader", "tessera", "--short", "--seed", SEED, "-o", "tessera.gdshaderinc")
    godot("--headless", "--import")
    uniforms = {"worley_image_photo": 'Resource("res://wall.png")', "worley_param_tiles": "8.0"}
    # In Forward+ on lavapipe, a few pixels where the two triangles meet come out differently.
    draw("gl_compatibility", [shader_job("tessera", "2d") | {"set": uniforms}])
    assert_same_picture("tessera-2d.png", "tessera.png")


def test_a_tilted_material_shows_its_relief():
    worley("material", "crystals", "--for", "godot", "--size", 256, "-o", "maps")
    worley("render", "crystals", "--output", "height", "--size", 256, "-o", "height.npy")
    godot("--headless", "--import")
    job = {"picture": "tilted.png", "resource": "maps/crystals.tres", "scene": "3d", "side": 256}
    job |= {"tilt": 50, "set": {"shading_mode": 0}}
    one_step = {"picture": "melted.png", "set": job["set"] | {"heightmap_deep_parallax": False}}
    draw("forward_plus", [job, job | one_step])

    # Each pixel's ray goes down into the height field, and shows the first texel that it meets.
    albedo, height = pixels("maps/crystals_albedo.png"), np.load("height.npy")
    relief = 0.17  # As the recipe sets it
    tilt, rows, depths = np.radians(50), np.arange(64, 192), np.linspace(0, 1, 200)
    entries = 128 + (rows + 0.5 - 128) / np.cos(tilt)
    paths = np.floor(entries - 256 * relief * np.sin(tilt) * depths[:, None]).astype(int) % 256
    hits = np.argmax(height[paths] >= 1 - depths[:, None, None], axis=0)
    wanted = albedo[paths[hits, np.arange(len(rows))[:, None]], np.arange(256)]
    errors = [np.abs(pixels(file)[rows] - wanted).mean() for file in ["tilted.png", "melted.png"]]
    assert errors[0] < 6 < errors[1]


def test_a_material_keeps_emission_above_one():
    Path("lamp.worley").write_text("out color = #000\nout emission = mix(#f40, #20a, p.x) * 4")
    Path("dim.worley").write_text("out color = mix(#f40, #20a, p.x)")
    worley("material", "lamp.worley", "--for", "godot", "--size", SIDE, "-o", "maps")
    render("dim.worley", "dim.png")
    godot("--headless", "--import")
    job = {"picture": "lamp.png", "resource": "maps/lamp.tres", "scene": "3d", "exposure": 1 / 4}
    draw("forward_plus", [job | {"set": {"texture_filter": 0}}])
    assert_same_picture("lamp.png", "dim.png", levels=2)


def test_a_material_with_alpha_shows_what_is_behind_it():
    Path("veil.worley").write_text("out color = #f00\nset alpha = 3 * p.x - 1")
    worley("material", "veil.worley", "--for", "godot", "--size", SIDE, "-o", "maps")
    godot("--headless", "--import")
    job = {"picture": "veil.png", "resource": "maps/veil.tres", "scene": "3d"}
    draw("forward_plus", [job | {"set": {"shading_mode": 0}}])
    clear, half, opaque = pixels("veil.png")[SIDE // 2, [SIDE // 6, SIDE // 2, -SIDE // 6]]
    assert np.ptp(clear) <= 1 and list(opaque) == [255, 0, 0]
    assert clear[0] + 20 < half[0] < 235


def test_a_dds_is_a_volume():
    worley("render", "cloud-shape", "--size", "16x8x4", "-o", "shape.dds")
    assert describe(["shape.dds"])["shape.dds"]["size"] == [16, 8, 4]
