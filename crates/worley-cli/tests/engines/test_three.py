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
    assert_lit_alike,
    assert_same_picture,
    bake_hills,
    bake_pictured,
    colored_looks,
    render,
    snippets,
    worley,
)

# The manual of 0.1.0 drew a look like this.
UNLIT = """const material = new THREE.ShaderMaterial({
  uniforms: { phase: { value: 0 } },
  vertexShader: `varying vec2 vUv;
    void main() {
      vUv = vec2(uv.x, 1.0 - uv.y);
      gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
    }`,
  fragmentShader: `${mudGlsl}
    varying vec2 vUv;
    uniform float phase;
    void main() {
      gl_FragColor = vec4(worley_look(vUv, phase, worley_defaults()).color, 1.0);
      #include <colorspace_fragment>
    }`,
});
"""
BAKED_HILLS = """const [map, normalMap] = await Promise.all(["albedo", "normal"].map(
  (name) => new THREE.TextureLoader().loadAsync(`hills_${name}.png`)));
map.colorSpace = THREE.SRGBColorSpace;
const material = new THREE.MeshStandardMaterial({ map, normalMap, roughness: 0.8 });
"""


def draw(jobs):
    jobs = json.dumps([job | {"side": SIDE, "phase": PHASE} for job in jobs])
    subprocess.run(["node", HERE / "three.mjs"], input=jobs, text=True, check=True)


def test_the_manuals_material_is_lit_as_the_baked_one(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    bake_hills("gltf")
    monkeypatch.chdir("maps")
    glsl = worley("shader", "../hills.worley")
    materials = {
        "drawn.png": snippets("three.js", "js")[0],
        "baked.png": BAKED_HILLS,
        "flat.png": BAKED_HILLS.replace("map, normalMap, rough", "map, rough"),
    }
    draw([{"picture": file, "glsl": glsl, "snippet": code} for file, code in materials.items()])
    assert_lit_alike(*materials)


def test_every_look_matches_the_cpu_and_lines_up_with_a_baked_map(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    looks = colored_looks()
    binding = snippets("three.js", "js")[1]
    jobs = []
    for name, source in looks.items():
        render(source, f"{name}.png")
        glsl = worley("shader", source, "--short", "--seed", SEED)
        jobs.append({"picture": f"{name}-drawn.png", "glsl": glsl, "snippet": UNLIT})
    texture = base64.b64encode(Path("mud.png").read_bytes()).decode()
    jobs.append({"picture": "mud-baked.png", "texture": texture})

    bake_pictured()
    as_data = binding.replace("photo", "mask").replace("SRGBColorSpace", "NoColorSpace")
    glsl = worley("shader", "pictured.worley")
    pictured = UNLIT + binding + as_data
    jobs.append({"picture": "pictured-drawn.png", "glsl": glsl, "snippet": pictured})

    draw(jobs)
    for name in [*looks, "pictured"]:
        assert_same_picture(f"{name}-drawn.png", f"{name}.png")
    assert_same_picture("mud-drawn.png", "mud-baked.png")
