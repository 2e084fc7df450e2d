//! Fits adaptive sampling to a picture, from a few of its rows and columns.

use super::adaptive::{Adaptive, Gain};
use super::source::Source;
use crate::Error;
use crate::view::Window;

/// Where the rows, and the columns, lie in the picture. No simple fraction is near either.
const LINES: [f64; 2] = [0.276, 0.809];

/// This share of the pixels, the roughest, get more samples, if the tolerance for that is within
/// [`TOLERANCES`]. A picture of flat colours can thus afford to smooth its faintest edges.
const ROUGH_SHARE: f32 = 0.1;
/// The least and the most, in levels.
const TOLERANCES: [f32; 2] = [1.0, 4.7];
/// About how much of the estimate's squared error four samples in every pixel would leave.
const LEFT_BY_FOUR: f32 = 0.1;
/// An error of this root mean square, in levels, is lost in rounding.
const UNSEEN: f32 = 0.5;

/// `None` if four samples in every pixel serve the picture better: if most of it is rough, or if it
/// has detail that falls between the centres, such as hairlines or fur.
pub(super) fn adaptive(source: &Source, gains: Vec<Gain>) -> Result<Option<Adaptive>, Error> {
    // All chunks of an endless recipe must get the same answer, or their shared edges would differ.
    let mut source = source.clone();
    source.view.origin = [0; 2];
    let mut adaptive = Adaptive { gains, tolerance: 0.0 };
    let (mut roughness, mut errors) = (Vec::new(), Vec::new());
    for window in lines(&source.view.size) {
        let estimate = adaptive.estimate(&source, window)?;
        let all: Vec<usize> = (0..window.len()).collect();
        let of_five = estimate.five_samples(&source, &all)?.into_means();
        errors.extend(adaptive.differences(&of_five, &estimate.means));
        roughness.extend(estimate.roughness);
    }

    let mut sorted = roughness.clone();
    let place = (sorted.len() as f32 * (1.0 - ROUGH_SHARE)) as usize;
    let usual = *sorted.select_nth_unstable_by(place, f32::total_cmp).1;
    adaptive.tolerance = usual.clamp(TOLERANCES[0], TOLERANCES[1]);

    let (mut rough, mut all_errors, mut unmended) = (0, 0.0, 0.0);
    for (&roughness, error) in roughness.iter().zip(errors) {
        all_errors += error * error;
        if roughness > adaptive.tolerance {
            rough += 1;
        } else {
            unmended += error * error;
        }
    }
    let pixels = roughness.len();
    let misses_detail = unmended > (LEFT_BY_FOUR * all_errors).max(UNSEEN * UNSEEN * pixels as f32);
    Ok((2 * rough < pixels && !misses_detail).then_some(adaptive))
}

fn lines(size: &[usize]) -> impl Iterator<Item = Window> {
    [0, 1].into_iter().flat_map(move |along| {
        LINES.map(|place| {
            let mut window = Window { start: [0; 3], size: [1; 3] };
            window.size[along] = size[along];
            window.start[1 - along] = (place * size[1 - along] as f64) as i64;
            window
        })
    })
}
