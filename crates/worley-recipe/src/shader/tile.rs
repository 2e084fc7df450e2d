//! Spells out the samples of a tile for `text/tile.glsl`, so that each stays in registers.
//!
//! Only `worley-gpu` runs that text, so it counts on WGSL's functions and zeroed variables.

use super::code::{float, nested, per_axis};
use super::template::Template;

/// The block of samples that one thread of a compute shader takes.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tile {
    /// Samples along x, y and z.
    pub size: [usize; 3],
    /// Whether to search at the centre first, and pass over points too far from it. Not for
    /// borders, which farther points can give, nor in 4D, whose 81 cells a word cannot list.
    pub sift: bool,
}

impl Tile {
    /// `depth` is the rank of the farthest point that must be right, from 0.
    pub(super) fn describe(self, template: &mut Template, axes: &[&str], depth: usize) {
        template.flag("tile", true);
        template.flag("sifted", self.sift);
        // Samples that are far apart deserve a bound for each side of the tile.
        template.flag("broad", !self.sift);
        let [columns, rows, slices] = self.size;
        describe_samples(template, axes, &[columns, rows, slices, 1][..axes.len()]);
        describe_window(template, axes.len(), depth);
    }
}

/// A lane is the samples that have one coordinate in common.
fn describe_samples(template: &mut Template, axes: &[&str], sides: &[usize]) {
    let samples = indices(sides);
    let middle = |axis: usize| (sides[axis] - 1) as f32 / 2.0;
    let lane = |axis: usize, index: usize| format!("lane_{}{index}", axes[axis]);
    template.word("middle", per_axis(axes.len(), |axis| float(middle(axis))));
    let lanes = (0..axes.len()).flat_map(|axis| (0..sides[axis]).map(move |index| (axis, index)));
    let words = |(axis, index): (usize, usize)| {
        let members = (0..samples.len()).filter(|&n| samples[n][axis] == index);
        vec![
            ("lane", lane(axis, index)),
            ("axis", axes[axis].into()),
            ("from_middle", float(index as f32 - middle(axis))),
            ("lane_reach", nested("max", members.map(|n| format!("reach{n}")))),
        ]
    };
    template.list("lanes", lanes.clone().map(words));
    // An axis's only lane stays at zero, which lets a compiler drop it.
    template.list("spaced_lanes", lanes.filter(|&(axis, _)| sides[axis] > 1).map(words));
    template.list(
        "samples",
        samples.iter().enumerate().map(|(n, sample)| {
            let place = per_axis(axes.len(), |axis| format!("frame.{}", lane(axis, sample[axis])));
            vec![("n", n.to_string()), ("place", place)]
        }),
    );
}

/// The cells that `worley_tile_sift` chooses from. In 2D it pays to look at so many that the search
/// all but never widens. They are spelled out, since a driver that left the loop rolled would hash
/// each axis again for every cell.
fn describe_window(template: &mut Template, dimensions: usize, depth: usize) {
    let side: usize = if dimensions == 2 { 4 } else { 3 };
    template.word("window", side);
    let digit = |axis: usize| format!("n / {}u % {side}u", side.pow(axis as u32));
    template.word("digits", per_axis(dimensions, digit));
    // With one point to a cell, the list has at least as many cells as there are ranks to fill.
    let certain = if template.has("crowded") { 0 } else { (depth + 1).min(2) };
    template.list("certain_cells", (1..=certain).map(|n| vec![("ordinal", n.to_string())]));
    template.list(
        "window_cells",
        indices(&vec![side; dimensions]).iter().enumerate().map(|(n, cell)| {
            vec![
                ("n", n.to_string()),
                ("place", per_axis(dimensions, |axis| cell[axis].to_string())),
            ]
        }),
    );
}

/// Every index into a box, with x fastest.
fn indices(sides: &[usize]) -> Vec<Vec<usize>> {
    let stride = |axis: usize| sides[..axis].iter().product::<usize>();
    let index = |n: usize| (0..sides.len()).map(|axis| n / stride(axis) % sides[axis]).collect();
    (0..stride(sides.len())).map(index).collect()
}
