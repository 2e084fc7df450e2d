use std::fmt;

/// How points are scattered over the lattice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Layout {
    /// The same number of points in every cell.
    #[default]
    Grid,
    /// As `Grid`, with alternate rows half a cell apart: a honeycomb at low jitter. In 3D and 4D,
    /// alternate layers are staggered too.
    Hex,
    /// A Poisson-distributed number of points in each cell, so that no trace of the lattice is left.
    /// They may lie very close together: for a Poisson-*disc* pattern, see [`Self::Spaced`].
    Poisson,
    /// No two points closer than one cell, and no rows: a Poisson-disc pattern, in 2D or 3D.
    Spaced,
}

impl Layout {
    /// The names that `parse` takes.
    pub const NAMES: &[&str] = &["grid", "hex", "poisson", "spaced"];
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(Self::NAMES[*self as usize])
    }
}
