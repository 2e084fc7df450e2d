//! What a row changes about plain noise, as far as any peer can follow.

use crate::Workload;

#[derive(Clone, Copy, PartialEq)]
pub enum Variant {
    Plain,
    Manhattan,
    Chebyshev,
    Minkowski(f32),
    HalfJitter,
    /// Repeating after this many cells.
    Period(u32),
    /// A count and a lacunarity. Each octave has half the weight of the one before.
    Octaves(u32, f32),
    /// Moved by up to this many cells, by one octave of gradient noise at the cells' frequency.
    Warp(f32),
}

/// The variants of F1 in the suite `costs`.
pub const VARIANTS: &[(&str, Variant)] = &[
    ("manhattan", Variant::Manhattan),
    ("chebyshev", Variant::Chebyshev),
    ("minkowski", Variant::Minkowski(3.0)),
    ("jitter-0.5", Variant::HalfJitter),
    ("period-7", Variant::Period(7)),
    ("octaves-3", Variant::Octaves(3, 1.9)),
    ("warped", Variant::Warp(0.3)),
];

impl From<Workload> for Variant {
    fn from(workload: Workload) -> Self {
        match workload {
            Workload::Grid(field) if field.octaves > 1 => Self::Octaves(field.octaves, 2.0),
            Workload::Grid(field) if field.warped => Self::Warp(0.5),
            Workload::Grid(field) if field.tiled => Self::Period(field.cells()),
            _ => Self::Plain,
        }
    }
}
