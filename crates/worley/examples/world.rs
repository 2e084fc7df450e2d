//! Biomes and caves for a block world, chunk by chunk, 30 million blocks from the origin.
//!
//! `cargo run --release --example world` draws `world.png`: the map, and a cut through the ground
//! along its lower edge.

use std::{error::Error, fs::File};

use worley::{Gradient, Grid, Output, Value, Worley};

const START: i64 = 30_000_000;
const CHUNK: usize = 16;
const COLUMNS: usize = CHUNK * CHUNK;
const SIDE: usize = 768;
const DEPTH: usize = 128;
const SEA_LEVEL: f32 = 62.0;

struct Biome {
    color: [f32; 3],
    level: f32,
    hills: f32,
}

/// One climate for the whole cell, from its centre.
fn biome(centre: [f64; 2]) -> Biome {
    let climate = |seed| Gradient::new(seed).with_frequency(0.3).value(centre);
    let (color, level, hills) = match (climate(1), climate(2)) {
        (_, wet) if wet > 0.2 => ([194.0, 180.0, 130.0], 42.0, 4.0), // sea bed
        (heat, _) if heat < -0.2 => ([225.0, 228.0, 232.0], 102.0, 26.0), // mountains
        (heat, _) if heat > 0.2 => ([214.0, 186.0, 120.0], 69.0, 4.0), // desert
        (_, wet) if wet > -0.05 => ([52.0, 112.0, 58.0], 77.0, 12.0), // forest
        _ => ([128.0, 168.0, 82.0], 70.0, 5.0),                      // plains
    };
    Biome { color, level, hills }
}

fn main() -> Result<(), Box<dyn Error>> {
    let (land, rock) = (Grid::new([1, 1], 1.0 / 96.0), Grid::new([1, 1, 1], 1.0 / 40.0));
    let mut regions = Worley::new(7).with_warp(0.25, 1.5, 3).regions::<2>(0.2)?;
    let relief = Gradient::new(3).with_frequency(3.0).with_octaves(4, 2.0, 0.5)?;
    let caves = Worley::new(8).with_warp(0.2, 2.0, 1);
    let (mut map, mut cut) = (vec![[0u8; 3]; SIDE * SIDE], vec![[0u8; 3]; SIDE * DEPTH]);
    let (mut bumps, mut heights) = ([0.0; COLUMNS], [0.0; COLUMNS]);
    let [mut f1, mut f3] = [(); 2].map(|()| vec![0.0; COLUMNS * DEPTH]);

    let starts = || (0..SIDE).step_by(CHUNK);
    for (x, y) in starts().flat_map(|y| starts().map(move |x| (x, y))) {
        let corner = [START + x as i64, START + y as i64];
        let chunk = land.chunk(corner, [CHUNK, CHUNK]);
        regions.fill(&chunk)?;
        relief.fill(&chunk, &mut bumps)?;
        let biomes: Vec<_> = regions.points().iter().map(|point| biome(point.position)).collect();
        for (column, height) in heights.iter_mut().enumerate() {
            let parts = || regions.weights(column).map(|(cell, weight)| (&biomes[cell], weight));
            *height = parts().map(|(b, weight)| weight * (b.level + b.hills * bumps[column])).sum();
            let (main, _) = parts().max_by(|a, b| a.1.total_cmp(&b.1)).ok_or("out of range")?;
            let color = if *height < SEA_LEVEL { [60.0, 130.0, 220.0] } else { main.color };
            let shade = 0.25 + *height / 140.0 - 0.07 * (*height / 4.0).fract();
            map[(y + column / CHUNK) * SIDE + x + column % CHUNK] =
                color.map(|c| (c * shade) as u8);
        }

        // Three points are about equally near along the edges of cells: a net of tunnels.
        let blocks = rock.chunk([corner[0], corner[1], 0], [CHUNK, CHUNK, DEPTH]);
        let mut outputs = [Output::Value(Value::F1, &mut f1), Output::Value(Value::F3, &mut f3)];
        caves.fill_many(&blocks, &mut outputs)?;
        for block in (0..blocks.len()).filter(|block| block % COLUMNS >= COLUMNS - CHUNK) {
            let z = block / COLUMNS;
            cut[(DEPTH - 1 - z) * SIDE + x + block % CHUNK] = match z as f32 {
                z if z > heights[block % COLUMNS].max(SEA_LEVEL) => [190, 215, 240],
                z if z > heights[block % COLUMNS] => [50, 100, 170],
                _ if f1[block] > 0.86 * f3[block] => [25, 20, 20],
                _ => [130, 120, 110],
            };
        }
    }

    let mut png = png::Encoder::new(File::create("world.png")?, SIDE as u32, (SIDE + DEPTH) as u32);
    png.set_color(png::ColorType::Rgb);
    png.write_header()?.write_image_data([map, cut].concat().as_flattened())?;
    println!("wrote world.png");
    Ok(())
}
