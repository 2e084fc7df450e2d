"""`worley mesh`, on files that trimesh writes, read back by trimesh and gltf-validator."""

import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
import trimesh
from trimesh import creation, transformations

VALIDATOR = Path(__file__).parent.parent / "formats/read.mjs"
# On a model 10 units long, p runs from 0.382 to 1.382.
RAMPS = """
out color = mix(#000000, #ff8000, p.x - 0.382)
out height = p.z - 0.382
"""
MODELS = {
    "box": creation.box((4, 7, 10)),
    "sphere": creation.icosphere(3, radius=5),
    "cylinder": creation.cylinder(radius=3, height=10, sections=48),
    "torus": creation.torus(4, 1),
}
FILES = {
    "a.obj": {},
    "a.stl": {},
    "text.stl": {"file_type": "stl_ascii"},
    "a.ply": {},
    "text.ply": {"encoding": "ascii"},
    "a.glb": {},
}


def load(name):
    if name.endswith(".glb"):
        report = subprocess.run(["node", VALIDATOR, name], check=True, capture_output=True).stdout
        assert json.loads(report)["issues"]["messages"] == []
    return trimesh.load_mesh(name)


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("model", MODELS)
def test_subdividing_keeps_the_shape_of_every_kind_of_file(worley, model, name):
    MODELS[model].export(name, **FILES[name])
    assert "raise --triangles" in worley(f"mesh mud {name} --triangles 8000 -o out.ply")
    mesh = load("out.ply")
    assert mesh.is_volume
    assert 7000 < len(mesh.faces) <= 8000
    assert mesh.euler_number == MODELS[model].euler_number
    assert (mesh.volume, mesh.area) == pytest.approx((MODELS[model].volume, MODELS[model].area))


@pytest.mark.parametrize("name", ["out.glb", "out.ply", "out.stl"])
@pytest.mark.parametrize("model", MODELS)
def test_a_displaced_stl_stays_watertight(worley, model, name):
    MODELS[model].export("a.stl")
    worley(f"mesh stone a.stl --displace 2% --triangles 30000 -o {name}")
    mesh = load(name)
    assert mesh.is_volume
    assert mesh.euler_number == MODELS[model].euler_number
    assert mesh.area > 1.02 * MODELS[model].area
    assert np.abs(mesh.bounds - MODELS[model].bounds).max() <= 0.101


def test_triangles_with_no_area_do_not_pinch_the_surface(worley):
    corners = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [0.5, 0, 0]]
    faces = [[0, 2, 1], [0, 4, 3], [4, 1, 3], [0, 1, 4], [1, 2, 3], [0, 3, 2]]
    trimesh.Trimesh(corners, faces, process=False).export("a.stl")
    for options in ["-o out.ply", "--displace 1% -o out.stl"]:
        worley(f"mesh mud a.stl --triangles 20000 {options}")
        assert load(options.split()[-1]).is_watertight


def test_a_seam_that_is_open_by_a_rounding_error_is_closed(worley):
    soup = MODELS["sphere"].triangles.reshape(-1, 3)
    soup = soup + np.random.default_rng(1).uniform(-1e-6, 1e-6, soup.shape)
    trimesh.Trimesh(soup, np.arange(len(soup)).reshape(-1, 3), process=False).export("a.stl")
    worley("mesh mud a.stl --displace 2% --triangles 5000 -o out.stl")
    assert load("out.stl").is_volume


def test_colours_and_heights_are_the_recipes(worley):
    Path("ramps.worley").write_text(RAMPS)
    MODELS["sphere"].export("a.obj")
    worley("mesh ramps.worley a.obj -o out.ply")
    worley("mesh ramps.worley a.obj -o out.glb")
    worley("mesh ramps.worley a.obj --displace 2 -o out.stl")

    mesh = load("out.ply")
    linear = (mesh.vertices[:, :1] / 10 + 0.5) * [1, 0.21586, 0]
    srgb = np.where(linear > 0.0031308, 1.055 * np.abs(linear) ** (1 / 2.4) - 0.055, 12.92 * linear)
    assert np.abs(mesh.visual.vertex_colors[:, :3] - 255 * srgb).max() < 0.6
    # A look with no detail needs few triangles.
    assert len(mesh.faces) < 30000

    load("out.glb")
    (mesh,) = trimesh.load_scene("out.glb", process=False).geometry.values()
    colors = mesh.visual.vertex_attributes["color"]
    assert np.abs(colors - (mesh.vertices[:, :1] / 10 + 0.5) * [1, 0.21586, 0]).max() < 1e-4

    vertices = load("out.stl").vertices
    radii = np.linalg.norm(vertices, axis=1)
    assert np.abs(radii - (5 + vertices[:, 2] / radii)).max() < 0.03


def test_the_pattern_is_scaled_to_the_model_and_is_the_same_on_any_threads(worley):
    colors = []
    for scale, threads in [(1, 1), (1024, 3), (1 / 1024, 2)]:
        MODELS["box"].copy().apply_scale(scale).export("a.stl")
        worley(f"mesh mud a.stl --triangles 40000 --threads {threads} -o out.ply")
        colors.append(trimesh.load_mesh("out.ply", process=False).visual.vertex_colors)
    assert np.array_equal(colors[0], colors[1])
    assert np.array_equal(colors[0], colors[2])


def test_nested_mirrored_and_repeated_nodes_are_placed(worley):
    scene = trimesh.Scene()
    turned = transformations.rotation_matrix(0.7, (1, 2, 3), (9, 0, 0))
    scene.add_geometry(MODELS["box"], "first", "box", transform=turned)
    mirrored = np.diag([-2.0, 1, 1, 1]) @ transformations.translation_matrix((0, 30, 0))
    scene.graph.update("second", "first", matrix=mirrored, geometry="box")
    scene.export("a.glb")
    worley("mesh mud a.glb --triangles 2000 -o out.glb")
    mesh = load("out.glb")
    assert mesh.is_volume
    assert mesh.body_count == 2
    assert mesh.volume == pytest.approx(3 * MODELS["box"].volume)
    assert mesh.bounds == pytest.approx(scene.bounds, abs=1e-4)


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("mud a.stl -o out.stl", 2, "--displace: is needed"),
        ("mud a.stl -o out.obj", 2, "--out: a mesh's name must end in"),
        ("mud a.stl --displace 1% -o a.stl", 2, "is the input"),
        ("mud a.stl --displace 2mm -o out.glb", 2, "model's own units"),
        ("mud a.stl --displace 11 -o out.glb", 2, "--displace: must be no more than"),
        ("mud a.stl --scale 0 -o out.glb", 2, "--scale:"),
        ("mud a.stl --triangles 999999999 -o out.glb", 2, "--triangles: must be at most"),
        ("mud a.stl --output shine -o out.glb", 2, "--output:"),
        ("cloud-shape a.stl --displace 1 -o out.glb", 2, "--displace:"),
        ("mud a.fbx -o out.glb", 1, "cannot read a.fbx: .fbx is not read"),
        ("mud b.stl -o out.glb", 1, "cannot read b.stl"),
    ],
)
def test_refusals_name_the_cause_and_write_nothing(worley, line, status, message):
    before = MODELS["box"].export("a.stl")
    assert message in worley(f"mesh {line}", status)
    assert [path.read_bytes() for path in Path().iterdir()] == [before]
