//! Every point within reach of each of many samples, for shapes that overlap.

use std::cell::Cell;
use std::ops::Range;

use fearless_simd_macros::simd;
use worley_simd::prelude::*;

use super::around::points_within;
use crate::error::Error;
use crate::index::advance;
use crate::pattern::Metric;
use crate::pattern::geometry::{ABSENT, SLACK};
use crate::pattern::lattice::{self, Lattice};
use crate::query::Query;
use crate::samples::{Input, Plane, Samples, Strips, vectors};
use crate::search::Span;
use crate::specialise::specialise;
use crate::worley::Worley;

/// The farthest reach, in cells. Offsets stay exact across a window that wide.
const MAX_REACH: f32 = 4.0;

/// One point for each of some samples, from [`Worley::visit_nearby`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Nearby<'a> {
    /// Which samples.
    pub samples: Range<usize>,
    /// The points' ids.
    pub ids: &'a [u32],
    /// Along each axis, the points minus their samples. Those of missing axes are empty.
    pub offsets: [&'a [f32]; 4],
}

/// The points in one slot of one cell of each sample's window.
#[derive(Default)]
struct Slot {
    ids: Plane<u32>,
    offsets: [Plane<f32>; 4],
    is_any_in_reach: bool,
}

#[derive(Default)]
struct Memory {
    input: Input,
    slots: Vec<Slot>,
}

impl Worley {
    /// Shows `visit` every point that is less than `reach` cells from a sample, in a straight line.
    ///
    /// Each visit has one point for each of a range of samples, and a sample meets its points in
    /// lattice order. Some are out of reach: ignore those, for they may not even exist. As with
    /// [`points`](Self::points), the octaves, the warp and the weights play no part.
    ///
    /// ```
    /// let (samples, mut counts) = ([[0.3, 0.4], [7.1, -2.0]], [0; 2]);
    /// worley::Worley::new(42).visit_nearby(&samples, 1.5, |nearby| {
    ///     let [xs, ys, ..] = nearby.offsets;
    ///     for (count, (x, y)) in counts[nearby.samples].iter_mut().zip(xs.iter().zip(ys)) {
    ///         *count += usize::from(x.hypot(*y) < 1.5);
    ///     }
    /// })?;
    /// assert!(counts.iter().all(|&count| count > 0));
    /// # Ok::<(), worley::Error>(())
    /// ```
    ///
    /// # Errors
    /// Unless `reach` is from 0 to 4.
    pub fn visit_nearby<'a>(
        &self,
        samples: impl Into<Samples<'a>>,
        reach: f32,
        mut visit: impl FnMut(Nearby),
    ) -> Result<(), Error> {
        self.visit_windows(&samples.into(), reach, &mut visit)
    }

    fn visit_windows(
        &self,
        samples: &Samples,
        reach: f32,
        visit: &mut dyn FnMut(Nearby),
    ) -> Result<(), Error> {
        let (len, dimensions) = (samples.check(std::iter::empty())?, samples.dimensions);
        if !(0.0..=MAX_REACH).contains(&reach) {
            let problem = format!("must be from 0 to {MAX_REACH}, not {reach}");
            return Err(Error::option("reach", problem));
        }
        self.check_dimensions(dimensions)?;
        if len == 0 {
            return Ok(());
        }
        // A window sees at least half a cell less than half its width.
        let widths: [usize; 4] = each!(|axis| {
            let overhang = self.lattice.inset(axis).min(0.0).abs();
            (2.0 * (reach + if overhang > 0.0 { overhang + SLACK } else { 0.0 })).ceil() as usize
                + 1
        });
        // It is taken and not borrowed, since `visit` may call this again.
        thread_local!(static MEMORY: Cell<Option<Box<Memory>>> = const { Cell::new(None) });
        let mut memory = MEMORY.take().unwrap_or_default();
        let Memory { input, slots } = &mut *memory;
        input.walk(self.level, (samples, len), Strips::Never, &mut |input, destination| {
            let (seeds, mut steps) = (samples.seeds.and(Some(&*input.seeds)), [0; 4]);
            loop {
                let count = if self.lattice.is_stored() {
                    place_stored(
                        (&self.listing_query(None, dimensions), reach),
                        (input, seeds),
                        slots,
                    )
                } else {
                    specialise!(self.level, dimensions, |simd, D| {
                        let cell = WindowCell { widths, steps };
                        place::<_, D>(simd, (&self.lattice, reach), (input, seeds), cell, slots)
                    })
                };
                for slot in slots[..count].iter_mut().filter(|slot| slot.is_any_in_reach) {
                    input.invalid.iter().for_each(|&sample| slot.offsets[0][sample] = ABSENT);
                    let len = |axis: usize| if axis < dimensions { destination.width } else { 0 };
                    visit(Nearby {
                        samples: destination.index(0)..destination.index(destination.width),
                        ids: &slot.ids[..destination.width],
                        offsets: each!(|axis| &slot.offsets[axis][..len(axis)]),
                    });
                }
                if self.lattice.is_stored() || !advance(&mut steps[..dimensions], &widths) {
                    break;
                }
            }
        });
        MEMORY.set(Some(memory));
        Ok(())
    }
}

/// The cell at these steps from the first of a window.
#[derive(Clone, Copy)]
struct WindowCell {
    widths: [usize; 4],
    steps: [usize; 4],
}

/// Writes the points in one cell of each sample's window, and says how many slots they take.
#[simd]
#[inline(never)]
fn place<S: Simd, const D: usize>(
    simd: S,
    (lattice, reach): (&Lattice, f32),
    (input, seeds): (&Input, Option<&[u32]>),
    WindowCell { widths, steps }: WindowCell,
    slots: &mut Vec<Slot>,
) -> usize {
    let (lattice, positions, mut count) = (&{ *lattice }, &input.positions, 0);
    for at in vectors::<S>(0..positions.len()) {
        let spans: [Span<S>; D] =
            each!(|axis| Span::load(simd, &positions.axes[axis], at, widths[axis]));
        let cell = each!(|axis| {
            let salt = lattice.hasher.salt(simd, axis, seeds, at);
            lattice.hasher.axis_hash(simd, axis, spans[axis].first + steps[axis] as u32, salt)
        });
        let mut filled = 0;
        lattice.visit_offsets::<S, D>(
            simd,
            &cell,
            each!(|axis| spans[axis].shift(steps[axis])),
            #[inline(always)]
            |lattice::Slot { number, .. }, offset| {
                if filled == count {
                    open_slot(slots, count, at);
                    count += 1;
                }
                let slot = &mut slots[filled];
                store(Lattice::ids::<S, D>(&cell, splat(simd, number)), &mut slot.ids, at);
                for axis in 0..D {
                    store(offset[axis], &mut slot.offsets[axis], at);
                }
                let rank = Metric::Euclidean.rank(simd, offset);
                slot.is_any_in_reach |= rank.simd_lt(reach * reach).any_true();
                filled += 1;
            },
        );
        for slot in &mut slots[filled..count] {
            store(splat(simd, ABSENT), &mut slot.offsets[0], at);
        }
    }
    count
}

/// Writes all the stored points within reach of each sample, and says how many slots they take.
fn place_stored(
    (query, reach): (&Query, f32),
    (input, seeds): (&Input, Option<&[u32]>),
    slots: &mut Vec<Slot>,
) -> usize {
    /// A list serves the samples that follow, for as long as they are this near.
    const SHARED: f64 = 0.5;
    let (lattice, positions) = (Lattice { variety: 0.0, ..query.lattice }, &input.positions);
    let query = &Query { lattice, weights: None, metric: Metric::Euclidean, ..*query };
    let square = |offset: [f64; 4]| offset[..query.dimensions].iter().map(|x| x * x).sum::<f64>();
    let (mut points, mut listed_for, mut count) = (Vec::new(), None, 0);
    for sample in 0..positions.len() {
        let (at, seed) = (positions.get(sample), seeds.map(|seeds| seeds[sample]));
        let from = |place: [f64; 4]| each!(|axis| place[axis] - at[axis]);
        if !listed_for
            .is_some_and(|(centre, own)| own == seed && square(from(centre)) < SHARED * SHARED)
        {
            points_within((query, seed), at, reach + SHARED as f32 + SLACK, &mut points);
            listed_for = Some((at, seed));
        }
        let mut filled = 0;
        for point in points
            .iter()
            .filter(|point| square(from(point.position)) < f64::from(reach + SLACK).powi(2))
        {
            if filled == count {
                open_slot(slots, count, sample);
                slots[count].is_any_in_reach = true;
                count += 1;
            }
            slots[filled].ids[sample] = point.id;
            for (offsets, offset) in slots[filled].offsets.iter_mut().zip(from(point.position)) {
                offsets[sample] = offset as f32;
            }
            filled += 1;
        }
        slots[filled..count].iter_mut().for_each(|slot| slot.offsets[0][sample] = ABSENT);
    }
    count
}

/// Readies a slot in which the first `skipped` samples have no point.
#[inline(never)]
fn open_slot(slots: &mut Vec<Slot>, number: usize, skipped: usize) {
    slots.resize_with(slots.len().max(number + 1), Slot::default);
    slots[number].offsets[0][..skipped].fill(ABSENT);
    slots[number].is_any_in_reach = false;
}
