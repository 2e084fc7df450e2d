//! Cells numbered from 0, as the points of a box are listed.

mod census;
mod naming;
mod roster;

use super::points::Listing;
use crate::density::Density;
use crate::error::Error;
use crate::pattern::Layout;
use crate::pattern::snap::{MAX_COORDINATE, in_range};
use crate::samples::Samples;
use crate::worley::Worley;
use census::{Census, Owner};
use roster::Roster;

/// How many points' labels one call remembers. Nearby samples ask for the same ones.
const REMEMBERED: usize = 4096;

/// Numbers for the cells of a box: each is its point's place in [`Worley::points`].
///
/// Along an axis where the box spans one period, a cell that crosses a wall keeps its number on
/// the other side. Elsewhere, some samples near a wall are nearest to a point outside the box. Such
/// *outer* points are numbered on from [`count`](Self::count), in the order in which
/// [`surroundings`](Self::surroundings) lists them.
///
/// ```
/// use worley::{Grid, Labels, Worley};
///
/// let grains = Worley::new(42).with_period([8, 8]);
/// let points: Vec<_> = grains.points([0.0; 2], [8.0; 2])?.collect();
///
/// let mut labels = [0; 64 * 64];
/// Labels::new(&grains, &[0.0; 2], &[8.0; 2])?.fill(&Grid::new([64, 64], 0.125), &mut labels)?;
/// let owner = points[labels[0] as usize];
/// # Ok::<(), worley::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Labels {
    worley: Worley,
    density: Option<Density>,
    numbering: Numbering,
    surroundings: [Vec<f64>; 2],
    /// The period of each axis that wraps, or 0.
    wraps: [u32; 4],
}

#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "there is one for a whole box")]
enum Numbering {
    /// For the box, and for the box with its margin unless it wraps on every axis.
    Counted {
        inner: Census,
        outer: Option<Census>,
    },
    Listed(Roster),
}

impl Labels {
    /// The label of an invalid sample, or of one too far from the box to have another.
    pub const NONE: u32 = u32::MAX;

    /// Numbers the points with `min <= position < max`.
    ///
    /// That is arithmetic if the box has whole corners and each cell keeps the same number of points
    /// within its walls. Otherwise they are counted, at a few nanoseconds for each cell. Spaced
    /// points, and those of a density, are listed, up to 2²⁵ of them. A point with no cell has a number.
    ///
    /// # Errors
    /// If the box is out of range, has about 2³² points or more, or over 2³¹ cells to count.
    pub fn new(worley: &Worley, min: &[f64], max: &[f64]) -> Result<Self, Error> {
        Self::under(worley, None, min, max)
    }

    /// [`Self::new`], under any density.
    pub(crate) fn under(
        worley: &Worley,
        density: Option<&Density>,
        min: &[f64],
        max: &[f64],
    ) -> Result<Self, Error> {
        let dimensions = min.len();
        if !(2..=4).contains(&dimensions) || max.len() != dimensions {
            return Err(Error::Dimensions(dimensions));
        }
        if !min.iter().zip(max).all(|(&min, &max)| min < max && in_range(min) && in_range(max)) {
            let problem = format!("must make a box within {MAX_COORDINATE} cells of the origin");
            return Err(Error::option("cells", problem));
        }
        worley.check_dimensions(dimensions)?;
        let (mut wraps, mut surroundings) = ([0; 4], [min.to_vec(), max.to_vec()]);
        for axis in 0..dimensions {
            let period = worley.settings().period[axis];
            if min[axis] + f64::from(period) == max[axis] {
                wraps[axis] = period;
            } else {
                // Whole walls keep the count to arithmetic where that is possible.
                let margin = margin(worley, dimensions);
                surroundings[0][axis] = (min[axis] - margin).floor().max(-MAX_COORDINATE);
                surroundings[1][axis] = (max[axis] + margin).ceil().min(MAX_COORDINATE);
            }
        }
        let [low, high] = surroundings.each_ref().map(Vec::as_slice);
        let numbering = if density.is_some() || worley.lattice.is_stored() {
            let listing = Listing::new(*worley, density, low, high);
            Numbering::Listed(Roster::new(listing, [[min, max], [low, high]], wraps)?)
        } else {
            // The larger box first, so that a refusal is quick.
            let is_open = wraps[..dimensions].contains(&0);
            let outer = is_open.then(|| Census::new(worley, low, high, wraps)).transpose()?;
            Numbering::Counted { inner: Census::new(worley, min, max, wraps)?, outer }
        };
        Ok(Self { worley: *worley, density: density.cloned(), numbering, surroundings, wraps })
    }

    /// How many points the box holds.
    pub fn count(&self) -> u32 {
        match &self.numbering {
            Numbering::Counted { inner, .. } => inner.count(),
            Numbering::Listed(roster) => roster.count,
        }
    }

    /// The corners of a larger box, which holds the nearest point of every sample in this one.
    pub fn surroundings(&self) -> [&[f64]; 2] {
        self.surroundings.each_ref().map(Vec::as_slice)
    }

    /// Writes the label of each sample's nearest point, on this thread.
    ///
    /// # Errors
    /// If `out` has the wrong length, or the samples have seeds or other dimensions than the box.
    pub fn fill<'a>(&self, samples: impl Into<Samples<'a>>, out: &mut [u32]) -> Result<(), Error> {
        let (samples, dimensions) = (samples.into(), self.surroundings[0].len());
        let len = samples.check([out.len()].into_iter())?;
        if samples.dimensions != dimensions || samples.seeds.is_some() {
            return Err(Error::option("samples", format!("must be {dimensions}D, without seeds")));
        }
        if len == 0 {
            return Ok(());
        }
        let mut memory = Vec::new();
        let mut label = |cells: &[&[i32]], names: &mut [u32]| {
            for (index, name) in names.iter_mut().enumerate() {
                let cell =
                    std::array::from_fn(|axis| cells.get(axis).map_or(0, |cells| cells[index]));
                let owner = Owner { cell, slot: *name };
                let by_arithmetic = match &self.numbering {
                    Numbering::Counted { inner, .. } => inner.by_arithmetic(owner),
                    Numbering::Listed(_) => None,
                };
                *name = by_arithmetic.unwrap_or_else(|| {
                    memory.resize(REMEMBERED.min(len.next_power_of_two()), None);
                    let at = owner.scramble() & (memory.len() - 1);
                    match memory[at] {
                        Some((known, label)) if known == owner => label,
                        _ => memory[at].insert((owner, self.label(owner))).1,
                    }
                });
            }
        };
        let samples = Samples { density: self.density.as_ref(), ..samples };
        self.worley.name_owners(&samples, &mut label, Self::NONE, out);
        Ok(())
    }

    fn label(&self, owner: Owner) -> u32 {
        let (inner, outer) = match &self.numbering {
            Numbering::Counted { inner, outer } => (inner, outer),
            Numbering::Listed(roster) => return roster.label(owner).unwrap_or(Self::NONE),
        };
        if inner.surely_holds(owner.cell) {
            return inner.before(owner);
        }
        let (owner, position) = inner.wrapped(owner, self.wraps);
        match outer {
            _ if inner.holds(position) => inner.before(owner),
            Some(outer) if outer.holds(position) => {
                self.count() + (outer.before(owner) - inner.before(owner))
            }
            _ => Self::NONE,
        }
    }
}

/// How far outside a box the nearest point of a sample inside it can be, along an axis.
fn margin(worley: &Worley, dimensions: usize) -> f64 {
    let weight = worley.lattice.weights(dimensions).map_or(0.0, |weights| weights.greatest);
    let (settings, dimensions) = (worley.settings(), dimensions as f64);
    // Some point is under a cell away on every axis, which no metric makes more than their sum.
    // Poisson has no such bound, but a hole of 5 cells has a chance of e⁻⁵⁰ at most.
    // Spaced points are sparser than those, but more even.
    let plain: f64 = match settings.layout {
        Layout::Poisson => 5.0,
        Layout::Spaced => 6.0,
        _ => dimensions,
    };
    let search = (plain * plain + f64::from(weight)).sqrt();
    // Gradient noise is 1.5 times a blend of dot products, to which an axis adds at most a half.
    search + 0.75 * dimensions * f64::from(settings.warp)
}
