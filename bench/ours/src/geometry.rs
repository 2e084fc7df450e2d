//! Polygons, regions, outlines and meshes, on one thread.

use std::hint::black_box;
use std::{env, fs, process};

use harness::{Peer, fastest_peer, nanoseconds, print_row, wanted};
use worley::{Grid, Layout, Worley};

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
