//! Polygons, regions, outlines and meshes, on one thread.

use std::hint::black_box;
use std::{env, fs, process};

use harness::{Peer, fastest_peer, nanoseconds, print_row, wanted};
use worley::{Grid, Layout, Settings, Worley};
use worley_bake::{Area, Work};
use worley_geometry::{Amount, Finish, Mesh, MeshFormat, Outline};
use worley_recipe::Recipe;

pub fn run() {
    let cells = Worley::new(1);
    // Three sizes, for the same time for each cell shows that the cost is linear.
    polygons("10k-cells", cells, 100.0);
    polygons("1m-cells", cells, 1000.0);
    polygons("4m-cells", cells, 2000.0);
    polygons("1m-cells-hex", cells.with_layout(Layout::Hex), 1000.0);
    polygons("1m-cells-poisson", cells.with_layout(Layout::Poisson), 1000.0);
    polygons("1m-cells-4-points", cells.with_points(4), 500.0);
    polygons("1m-cells-jitter-0", cells.with_jitter(0.0), 1000.0);

    regions::<2>("2d-chunks-16", cells, [16, 16]);
    regions::<2>("2d-chunks-16-warped", cells.with_warp(0.25, 1.0, 1), [16, 16]);
    regions::<2>("2d-chunks-256", cells, [256, 256]);
    regions::<3>("3d-chunks-16", cells, [16, 16, 16]);

    outline("10k-cells-svg");
    mesh("mud-displaced-glb");
}

/// The time for each cell, from the seed to a stored diagram.
fn polygons(name: &str, cells: Worley, side: f64) {
    if wanted(name, "polygons") {
        let points = cells.points([0.0; 2], [side; 2]).unwrap();
        let points: Vec<f64> = points.flat_map(|point| point.position).collect();
        let run = || drop(black_box(cells.polygons([0.0; 2], [side; 2]).unwrap()));
        let ns = nanoseconds(points.len() / 2, run);
        print_row(
            "geometry",
            name,
            "polygons",
            ns,
            (side <= 1000.0).then(|| delaunay(&points)).flatten(),
        );
    }
}

fn delaunay(coordinates: &[f64]) -> Option<Peer> {
    let path = env::temp_dir().join(format!("worley-points-{}", process::id()));
    fs::write(&path, coordinates.iter().flat_map(|n| n.to_le_bytes()).collect::<Vec<_>>()).unwrap();
    let peer = fastest_peer("delaunay", path.to_str().unwrap());
    fs::remove_file(path).unwrap();
    peer
}

/// The time for each sample, to weigh and blend a row of chunks at 64 samples to a cell.
fn regions<const D: usize>(name: &str, cells: Worley, size: [usize; D]) {
    if wanted(name, "regions") {
        let (world, mut regions) = (Grid::new(size, 1.0 / 64.0), cells.regions::<D>(0.1).unwrap());
        let (mut values, mut out) = (Vec::new(), vec![0.0; world.len()]);
        let chunks = (1 << 19) / world.len();
        let ns = nanoseconds(chunks * world.len(), || {
            for chunk in 0..chunks {
                let mut start = [30_000_000; D];
                start[0] += (chunk * size[0]) as i64;
                regions.fill(&world.chunk(start, size)).unwrap();
                values.clear();
                values.extend(regions.points().iter().map(|point| worley::random(point.id, 0)));
                regions.blend(&values, black_box(&mut out)).unwrap();
            }
        });
        print_row("geometry", name, "regions", ns, None);
    }
}

/// The time for each piece, inset and rounded, up to the bytes of the file.
fn outline(name: &str) {
    if wanted(name, "outline") {
        let area = Area { cells: vec![100.0], ..Area::default() };
        let outline = Outline { area, width: 2000.0, gap: 2.0, round: 1.0, ..Outline::default() };
        let (draw, mut file) = (|| outline.draw(Settings::default()).unwrap(), Vec::new());
        let ns = nanoseconds(draw().pieces.len(), || {
            file.clear();
            draw().write_svg(&mut file).unwrap();
        });
        print_row("geometry", name, "outline", ns, None);
    }
}

/// The time for each triangle of the result, from a tetrahedron up to the bytes of the file.
fn mesh(name: &str) {
    if wanted(name, "mesh") {
        let corners = vec![[1., 1., 1.], [1., -1., -1.], [-1., 1., -1.], [-1., -1., 1.]];
        let model = Mesh::new(corners, vec![[0, 1, 2], [0, 3, 1], [0, 2, 3], [1, 3, 2]]).unwrap();
        let finish = Finish { displace: Some(Amount::Percent(2.0)), ..Finish::default() };
        let (mud, work) = (Recipe::look("mud").unwrap(), Work { threads: 1, ..Work::default() });
        let (apply, mut file) = (|| finish.apply(&mud, &model, work).unwrap().0, Vec::new());
        let ns = nanoseconds(apply().triangles.len(), || {
            file.clear();
            apply().write(MeshFormat::Glb, &mut file).unwrap();
        });
        print_row("geometry", name, "mesh", ns, None);
    }
}
