//! The GPU's rows: raw noise beside the plain shader, each look, and reading back beside the CPU.

mod exports;
mod rig;

use std::time::Instant;

use harness::{Peer, print_row, wanted};
use worley::{Grid, Value, Worley};
use worley_gpu::{Field, Filler};
use worley_recipe::{LOOKS, Language, Recipe, Shader, tile};

use rig::Rig;

const SIZES: [&[usize]; 2] = [&[8192, 8192], &[512, 512, 256]];
/// At 4, each tile of samples is exactly one cell. At 4.3, tiles straddle cells.
const SAMPLES_PER_CELL: [f64; 4] = [4.0, 4.3, 32.0, 250.5];
const SCREEN: [usize; 2] = [3840, 2160];

fn main() {
    let rig = Rig::new(4 << 26);
    let (filler, gpu) = (Filler::new(rig.gpu.device()), &rig.gpu);
    let fill = |field: &Field, grid: &Grid| {
        rig.time(|encoder| filler.fill(encoder, field, grid, &rig.out).expect("the grid fits"))
    };
    let cells = Worley::new(1);

    for (size, density) in
        SIZES.iter().flat_map(|size| SAMPLES_PER_CELL.map(|density| (size, density)))
    {
        let (grid, dimensions) = (Grid::new(size, 1.0 / density), size.len());
        for (value, weights) in [(Value::F1, ".x"), (Value::F2MinusF1, "")] {
            let (workload, name) = (format!("grid-{dimensions}d-{density}"), value.to_string());
            if !wanted(&workload, &name) {
                continue;
            }
            let plain = format!("plain{dimensions}(p){weights}");
            let plain =
                if value == Value::F1 { plain } else { format!("dot({plain}, vec2f(-1.0, 1.0))") };
            let plain = rig.time_function(include_str!("plain.wgsl"), &plain, &grid);
            let exported = Shader::noise(&cells, &[value], dimensions)
                .expect("a value")
                .source(Language::Wgsl);
            let exported = rig.time_function(
                &exported,
                &format!("worley_cells(p).{}", Shader::value_member(value)),
                &grid,
            );
            let filled = fill(&Field::noise(&cells, value), &grid);
            row(&workload, &name, &grid, filled, Some(("plain shader", plain)));
            row(
                &format!("{workload}-exported"),
                &name,
                &grid,
                exported,
                Some(("plain shader", plain)),
            );
        }
    }

    exports::borders(&rig);
    exports::features(&rig);
    exports::surfaces(&rig);

    for size in SIZES {
        let (grid, workload) = (Grid::new(size, 1.0 / 32.0), format!("read-back-{}d", size.len()));
        for value in [Value::F1, Value::Round]
            .into_iter()
            .filter(|value| wanted(&workload, &value.to_string()))
        {
            let mut out = vec![0.0; grid.len()];
            let ours = wall(|| {
                gpu.read(&Field::noise(&cells, value), &grid, &mut out).expect("the samples")
            });
            let cpu = wall(|| {
                on_every_core(&grid, &mut out, |band, out| {
                    cells.fill(band, value, out).expect("the samples")
                })
            });
            row(&workload, &value.to_string(), &grid, ours, Some(("every CPU core", cpu)));
        }
    }

    let grid = tile(&SCREEN);
    for look in LOOKS.iter().filter(|look| wanted("look-4k", look.name)) {
        let recipe = Recipe::look(look.name).expect("a look").with_shape(&SCREEN);
        let outputs = [recipe.main_output().name.as_str()];
        let field = Field::recipe(&recipe, &outputs).expect("its own output");
        row("look-4k", look.name, &grid, fill(&field, &grid), None);

        let sampler = recipe.sampler(&outputs, 2).expect("its own output");
        let mut out = vec![0.0; grid.len() * field.channels()];
        let ours = wall(|| gpu.read(&field, &grid, &mut out).expect("the samples"));
        let cpu = wall(|| {
            on_every_core(&grid, &mut out, |band, out| {
                sampler.fill(band, &mut [out]).expect("the samples")
            })
        });
        row("look-4k-read-back", look.name, &grid, ours, Some(("every CPU core", cpu)));
    }
}

fn row(workload: &str, value: &str, grid: &Grid, ns: f64, peer: Option<(&str, f64)>) {
    let samples = grid.len() as f64;
    let peer = peer.map(|(name, ns)| Peer { name: name.into(), ns: ns / samples });
    print_row("gpu", workload, value, ns / samples, peer);
}

/// The median of a few runs by the host's clock, in nanoseconds.
fn wall(mut work: impl FnMut()) -> f64 {
    let mut times = [(); 5].map(|()| {
        let start = Instant::now();
        work();
        start.elapsed().as_nanos() as f64
    });
    times.sort_by(f64::total_cmp);
    times[2]
}

/// Gives each core one band of the grid's last axis.
fn on_every_core(grid: &Grid, out: &mut [f32], fill: impl Fn(&Grid, &mut [f32]) + Sync) {
    let (last, cores) =
        (grid.size().len() - 1, std::thread::available_parallelism().map_or(1, usize::from));
    let (layer, layers) = (out.len() / grid.size()[last], grid.size()[last].div_ceil(cores));
    std::thread::scope(|scope| {
        for (index, out) in out.chunks_mut(layer * layers).enumerate() {
            let (mut start, mut size, fill) = (vec![0; last + 1], grid.size().to_vec(), &fill);
            (start[last], size[last]) = ((index * layers) as i64, out.len() / layer);
            scope.spawn(move || fill(&grid.chunk(start, size), out));
        }
    });
}
