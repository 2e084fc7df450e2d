"""`worley outline` against SciPy's Voronoi, Shapely's offsets and the raster id field."""

import json
from pathlib import Path

import numpy as np
import pytest
import shapely
import svgelements
from scipy.spatial import Voronoi
from shapely.affinity import translate

PATTERNS = [
    "--seed 1",
    "--layout hex --jitter 0.4",
    "--layout hex --jitter 0",
    "--layout poisson --seed 2",
    "--layout poisson --points 3 --phase 0.3",
    "--points 2 --jitter 0.5",
    "--jitter 0",
]
# 8 by 5 cells of 25 mm.
FRAME = shapely.box(0, 0, 200, 125)


def outline(worley, options):
    """Each piece's shape and properties."""
    worley(f"outline --cells 8x5 {options} -o cells.geojson")
    features = json.loads(Path("cells.geojson").read_text())["features"]
    shapes = [shapely.geometry.shape(feature["geometry"]) for feature in features]
    assert all(shape.is_valid and shape.exterior.is_ccw for shape in shapes)
    return shapes, [feature["properties"] for feature in features]


def test_two_numbers_of_cells_are_stretched_to_the_height(worley):
    (plain, _), (low, _) = outline(worley, "--tile"), outline(worley, "--tile --height 100mm")
    assert [0.8 * shape.area for shape in plain] == pytest.approx([s.area for s in low], abs=1e-3)


def voronoi(worley, pattern):
    """By id, SciPy's cell for each point near the frame and the ids of its neighbours."""
    worley(f"points --cells 28x25 --origin -10,-10 {pattern} -o points.csv")
    table = np.loadtxt("points.csv", delimiter=",", skiprows=1)
    diagram, ids = Voronoi(table[:, :2] * 25), table[:, 2].astype(int)
    neighbors = {id: set() for id in ids}
    for (a, b), ends in diagram.ridge_dict.items():
        if np.ptp(diagram.vertices[ends], axis=0).max() > 1e-9:
            neighbors[ids[a]].add(ids[b])
            neighbors[ids[b]].add(ids[a])
    regions = [diagram.regions[region] for region in diagram.point_region]
    cells = {
        id: shapely.MultiPoint(diagram.vertices[region]).convex_hull
        for id, region in zip(ids, regions, strict=True)
        if -1 not in region
    }
    return cells, neighbors


@pytest.mark.parametrize("pattern", PATTERNS)
def test_with_no_gap_pieces_are_scipys_cells_and_fill_the_frame(worley, pattern):
    shapes, properties = outline(worley, pattern)
    cells, neighbors = voronoi(worley, pattern)
    assert sum(shape.area for shape in shapes) == pytest.approx(FRAME.area, abs=1e-6)
    for shape, piece in zip(shapes, properties, strict=True):
        assert shape.hausdorff_distance(cells[piece["id"]] & FRAME) < 1e-5
        assert set(piece["neighbors"]) == neighbors[piece["id"]]


@pytest.mark.parametrize("pattern", [*PATTERNS, "--tile", "--origin 30000000,-7.5"])
def test_pieces_cover_the_pixels_of_their_id(worley, pattern):
    shapes, properties = outline(worley, pattern)
    worley(f"noise --cells 8x5 --size 200x125 --value id {pattern} -o ids.npy")
    ids = np.load("ids.npy")
    for id in np.unique(ids):
        own = [s for s, piece in zip(shapes, properties, strict=True) if piece["id"] == id]
        y, x = np.nonzero(ids == id)
        assert shapely.contains_xy(shapely.union_all(own).buffer(1e-3), x + 0.5, y + 0.5).all()


@pytest.mark.parametrize("pattern", PATTERNS)
def test_gap_and_round_are_shapelys_offsets_and_slivers_are_dropped(worley, pattern):
    shapes, properties = outline(worley, f"{pattern} --gap 2mm --round 1mm --min-width 2.2mm")
    framed = {id: cell & FRAME for id, cell in voronoi(worley, pattern)[0].items()}
    kept = {id for id, cell in framed.items() if not cell.buffer(-2.1).is_empty}
    assert {piece["id"] for piece in properties} == kept
    for shape, piece in zip(shapes, properties, strict=True):
        expected = framed[piece["id"]].buffer(-2).buffer(1, quad_segs=64)
        # Shapely simplifies a shape by 1% of the distance before it offsets it.
        assert shape.hausdorff_distance(expected) < 0.01


def test_a_radius_too_large_shrinks_to_fit(worley):
    sharp, _ = outline(worley, "--gap 1mm")
    pebbles, _ = outline(worley, "--gap 1mm --round 1m")
    for cell, pebble in zip(sharp, pebbles, strict=True):
        radius = shapely.maximum_inscribed_circle(cell, 1e-3).length
        assert cell.buffer(1e-5).contains(pebble)
        assert pebble.area > 0.98 * np.pi * radius**2


@pytest.mark.parametrize("pattern", PATTERNS)
@pytest.mark.parametrize("cut", ["", "--gap 3mm --round 4mm"])
def test_tiles_join_across_the_edges(worley, pattern, cut):
    tile = shapely.union_all(outline(worley, f"{pattern} {cut} --tile")[0])
    moved = shapely.union_all(outline(worley, f"{pattern} {cut} --tile --origin 3.3,2.1")[0])
    copies = [translate(tile, x - 82.5, y - 52.5) for x in (0, 200) for y in (0, 125)]
    # Only the chords of arcs that the frame cuts may differ.
    difference = (shapely.union_all(copies) & FRAME) ^ moved
    assert difference.buffer(-0.003).is_empty


@pytest.mark.parametrize("options", ["", "--gap 2mm --round 3mm", "--gap 2mm --round 5mm --tile"])
def test_the_svg_has_the_same_closed_shapes_at_their_real_size(worley, options):
    shapes, _ = outline(worley, f"--width 8in {options}")
    worley(f"outline --cells 8x5 --width 8in {options} -o cells.svg")
    # At this resolution, the parser's pixels are millimetres.
    svg = svgelements.SVG.parse("cells.svg", ppi=25.4)
    assert (svg.width, svg.height) == pytest.approx((203.2, 127), abs=1e-3)
    paths = [element for element in svg.elements() if isinstance(element, svgelements.Path)]
    for path, shape in zip(paths, shapes, strict=True):
        assert isinstance(path[-1], svgelements.Close)
        points = [tuple(part.point(t)) for part in path[1:] for t in np.linspace(0, 1, 60)]
        assert shapely.Polygon(points).hausdorff_distance(shape) < 0.02


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--metric manhattan", "--metric: polygons need euclidean"),
        ("--warp 0.2", "--warp: polygons need 0"),
        ("--octaves 3", "--octaves: polygons need 1"),
        ("--gap 2,5mm", "--gap: must be a length such as 2.5mm"),
        ("--gap -1mm", "--gap: must be from 0 mm"),
        ("--gap 10cm", "--gap: leaves nothing of cells about 25.000 mm across"),
        ("--width nan", "--width:"),
        ("--cells 100000", "--cells: the frame holds about 10000000000 points"),
        ("--cells 4x4x4", "--cells: outlines are 2D"),
        ("--height 110mm --tile", "--cells: a tile needs whole cells"),
        ("-o cells.dxf", "--out:"),
    ],
)
def test_refusals_name_the_option_and_write_nothing(worley, options, message):
    assert message in worley(f"outline -o cells.svg {options}", status=2)
    assert not list(Path().iterdir())
