//! Spells out the samples of a tile for `text/tile.glsl`, so that each stays in registers.

use super::code::float;
use super::template::Template;

/// The block of samples that one thread of a compute shader takes.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tile {
    /// Samples along x, y and z.
    pub size: [usize; 3],
    /// Whether to search at the centre first, and pass over points too far from it.
    pub cull: bool,
}

impl Tile {
    pub(super) fn describe(self, template: &mut Template, axes: &[&str]) {
        let [columns, rows, slices] = self.size;
        let sides = [columns, rows, slices, 1];
        let middle = |axis: usize| (sides[axis] - 1) as f32 / 2.0;
        let each = |part: &dyn Fn(usize) -> String| {
            (0..axes.len()).map(part).collect::<Vec<_>>().join(", ")
        };
        template.flag("tile", true);
        template.flag("cull", self.cull);
        // A word has no room for 4D's 81 cells, and borders need them all.
        template.flag("listed", self.cull && axes.len() < 4 && !template.has("borders"));
        let power = |axis: usize| 3usize.pow(axis as u32);
        template.word("numbered_hop", each(&|axis| format!("n / {}u % 3u", power(axis))));
        let digits =
            axes.iter().enumerate().map(|(axis, name)| format!("({name} + 1) * {}", power(axis)));
        template.word("hop_number", digits.collect::<Vec<_>>().join(" + "));
        template.word("middle", each(&|axis| float(middle(axis))));

        let lane = |axis: usize, index: usize| format!("lane_{}{index}", axes[axis]);
        let lanes = (0..axes.len())
            .filter(|&axis| sides[axis] > 1)
            .flat_map(|axis| (0..sides[axis]).map(move |index| (axis, index)));
        template.list(
            "lanes",
            lanes.map(|(axis, index)| {
                vec![
                    ("lane", lane(axis, index)),
                    ("axis", axes[axis].into()),
                    ("from_middle", float(index as f32 - middle(axis))),
                ]
            }),
        );
        template.list(
            "samples",
            (0..columns * rows * slices).map(|n| {
                let index = [n % columns, n / columns % rows, n / (columns * rows), 0];
                let place = |axis: usize| match sides[axis] {
                    1 => "0.0".to_owned(),
                    _ => format!("frame.{}", lane(axis, index[axis])),
                };
                vec![("n", n.to_string()), ("lanes", each(&place))]
            }),
        );

        if !["manhattan", "chebyshev", "minkowski"].iter().any(|name| template.has(name)) {
            // With x last, the samples of a row share the rest of the sum.
            let squares = axes.iter().rev().map(|axis| format!("{{0}}.{axis} * {{0}}.{axis}"));
            template.word("rank", squares.collect::<Vec<_>>().join(" + "));
        }
    }
}
