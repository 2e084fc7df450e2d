//! A look on a plain that runs to the horizon, and how far a picture of it is from a supersampled one.

use worley_recipe::{Pixel, PixelSampler};

/// The picture's top row is on the horizon, and its bottom row has 256 pixels to a tile.
pub const ROWS: usize = 128;
const FOCAL_LENGTH: f64 = 256.0;
const EYE_HEIGHT: f64 = 0.5;

/// The colour and the normal of each pixel, in two frames. From one to the next the camera creeps a
/// five-hundredth of a tile forwards, and turns by a quarter of a pixel.
pub type Frames = [[Vec<f32>; 2]; 2];

fn seen_at(frame: usize, x: f64, y: f64) -> [f64; 3] {
    let (sin, cos) = (0.4 + frame as f64 * 0.25 / FOCAL_LENGTH).sin_cos();
    let (aside, ahead) = (x * EYE_HEIGHT / y, FOCAL_LENGTH * EYE_HEIGHT / y + frame as f64 * 0.002);
    [aside * cos + ahead * sin, aside * sin - ahead * cos, 0.0]
}

/// With `side` by `side` samples in each pixel, or with 0 for one that has the pixel's footprint.
pub fn frames(sampler: &PixelSampler, columns: usize, side: usize) -> Frames {
    let samples = (side * side).max(1);
    let pixel = |frame: usize, index: usize| {
        let (at, part) = (index / samples, index % samples);
        let within = |axis: u32, stratum: usize| match side {
            0 | 1 => 0.5,
            _ => (stratum as f64 + f64::from(worley::random(index as u32, axis))) / side as f64,
        };
        let x = (at % columns) as f64 - 0.5 * columns as f64 + within(0, part % side.max(1));
        let y = (at / columns) as f64 + 0.5 + within(1, part / side.max(1));
        let step = |dx: f64, dy: f64| {
            let [from, to] = [-0.5, 0.5].map(|way| seen_at(frame, x + way * dx, y + way * dy));
            [0, 1, 2].map(|axis| if side == 0 { (to[axis] - from[axis]) as f32 } else { 0.0 })
        };
        let position = seen_at(frame, x, y).map(|coordinate| coordinate as f32);
        Pixel { position, footprint: [step(1.0, 0.0), step(0.0, 1.0)], ..Pixel::default() }
    };
    [0, 1].map(|frame| {
        let pixels: Vec<Pixel> = (0..columns * ROWS * samples).map(|at| pixel(frame, at)).collect();
        let [mut color, mut normal] = [(); 2].map(|()| vec![0.0; 3 * pixels.len()]);
        sampler.fill(&pixels, &mut [&mut color, &mut normal]).unwrap();
        let [color, normal] = [color, normal].map(|values| {
            let mean = |pixel: &[f32]| {
                [0, 1, 2].map(|at| pixel[at..].iter().step_by(3).sum::<f32>() / samples as f32)
            };
            values.chunks(3 * samples).flat_map(mean).collect::<Vec<f32>>()
        });
        let unit = |normal: &[f32]| {
            [0, 1, 2].map(|at| normal[at] / normal.iter().map(|it| it * it).sum::<f32>().sqrt())
        };
        [color, normal.chunks(3).flat_map(unit).collect()]
    })
}

/// The root mean square of an output's error, and of how that changes from frame to frame.
pub fn error_and_shimmer(found: &Frames, reference: &Frames, output: usize) -> [f32; 2] {
    let len = found[0][output].len();
    let error = |frame: usize, at: usize| found[frame][output][at] - reference[frame][output][at];
    let rms = |of: &dyn Fn(usize) -> f32| {
        ((0..len).map(|at| of(at).powi(2)).sum::<f32>() / len as f32).sqrt()
    };
    [rms(&|at| error(0, at)), rms(&|at| error(1, at) - error(0, at))]
}
