//! The forms of the inner loop, as types, so that it is compiled for each.

use crate::pattern::Metric;

pub(super) trait Form {
    const METRIC: Metric = Metric::Euclidean;
    /// Whether ranks have a term for z and w.
    const HAS_LAYERS: bool = true;
    /// Whether [terms](super::terms::Terms) are spread out as whole vectors.
    const IS_SPREAD: bool = false;
    /// Whether a group of F2 or F2 − F1 is written while the next is measured. Such a form has no
    /// other formula for two ranks.
    const WRITES_LATE: bool = false;
    /// Whether the values that it writes are of points with weights.
    const IS_WEIGHTED: bool = false;
}

/// 2D noise.
pub(super) struct Image;
/// A grid with several layers.
pub(super) struct Volume;
/// Any grid under the Euclidean metric.
pub(super) struct Euclidean;
/// Any grid of points with weights.
pub(super) struct Weighted;
pub(super) struct Manhattan;
pub(super) struct Chebyshev;

impl Form for Image {
    const HAS_LAYERS: bool = false;
    const WRITES_LATE: bool = true;
}

impl Form for Volume {
    const IS_SPREAD: bool = true;
    const WRITES_LATE: bool = true;
}

impl Form for Euclidean {}

impl Form for Weighted {
    const IS_WEIGHTED: bool = true;
}

impl Form for Manhattan {
    const METRIC: Metric = Metric::Manhattan;
}

impl Form for Chebyshev {
    const METRIC: Metric = Metric::Chebyshev;
}
