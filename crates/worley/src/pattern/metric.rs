use std::fmt;

/// How distance is measured.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Metric {
    /// Along a straight line: round contours and straight borders.
    #[default]
    Euclidean,
    /// The sum over the axes: diamond contours.
    Manhattan,
    /// The largest of the axes: square contours.
    Chebyshev,
    /// `(Σ |d|^p)^(1/p)` for `p ≥ 1`: Manhattan at 1, Euclidean at 2, and towards Chebyshev above.
    Minkowski(f32),
}

impl Metric {
    /// The names that `parse` takes, where `P` stands for a number.
    pub const NAMES: &[&str] = &["euclidean", "manhattan", "chebyshev", "minkowski:P"];
}

impl fmt::Display for Metric {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Euclidean => f.pad("euclidean"),
            Self::Manhattan => f.pad("manhattan"),
            Self::Chebyshev => f.pad("chebyshev"),
            Self::Minkowski(p) => f.pad(&format!("minkowski:{p}")),
        }
    }
}
