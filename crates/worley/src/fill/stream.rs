//! One distance at a list of points, streamed a batch at a time.
//!
//! Each batch has a first pass, and its stragglers a second. What is left after those, and any
//! batch whose points lie close together, goes the general way of [`batches`].

use super::batches;
use super::scratch::{Scratch, Streaming};
use super::searches::OctaveSearch;
use crate::plan::{Arrangement, GROUP, Pass, Request, Stencil};
use crate::query::Query;
use crate::samples::{BATCH, MAX_LANES, Points, Samples, Source};
use crate::search::Stream;
use crate::strategy::Strategy;
use crate::values::{Formula, Output, Value};
use crate::worley::Worley;

pub(super) fn fill(
    pattern: &Worley,
    points: &Points,
    (searches, formula): (&[OctaveSearch], Formula),
    out: &mut [f32],
) {
    let (query, value) = (&searches[0].query, Value::of_points(formula));
    let as_batches = |points: Points, out: &mut [f32]| {
        let samples = Samples::new(Source::Points(points), query.dimensions);
        batches::fill(pattern, (&samples, out.len()), searches, &mut [Output::Value(value, out)]);
    };
    let passes = [Pass::first(query), Pass::first(query).next(query)];
    let (len, mut left, mut copies) = (out.len(), Vec::new(), Default::default());
    for start in (0..len).step_by(BATCH) {
        let end = len.min(start + BATCH);
        if end - start < GROUP || starts_with_a_cluster(query, points, start) {
            as_batches(points.slice(start..end, query.dimensions), &mut out[start..end]);
        } else {
            let whole = end - (end - start) % MAX_LANES;
            stream((query, passes), (points, start), formula, &mut out[start..whole], &mut left);
            left.extend(whole..end);
        }
        // Those that are left wait until there are enough to pay for a batch.
        if left.len() >= BATCH / 4 || (end == len && !left.is_empty()) {
            let mut values = vec![0.0; left.len()];
            as_batches(
                points.pick(query.dimensions, left.iter().copied(), &mut copies),
                &mut values,
            );
            left.drain(..).zip(values).for_each(|(index, value)| out[index] = value);
        }
    }
}

/// Whether the group of points from `start` on would rather share a list.
fn starts_with_a_cluster(query: &Query, points: &Points, start: usize) -> bool {
    let coordinate = |index: usize, axis: usize| points.coordinate(query.dimensions, index, axis);
    let extent =
        |axis: usize| (coordinate(start, axis) - coordinate(start + GROUP - 1, axis)).abs();
    let cells = (0..query.dimensions).map(|axis| extent(axis) as f32 + 1.0).product();
    query.forced != Some(Strategy::Stream)
        && Request::in_batch(query, GROUP, Arrangement::Cluster { cells }).strategy()
            == Strategy::Coherent
}

/// Writes whole vectors of points from `start` on, and adds the unproven ones' indices to `left`.
fn stream(
    (query, [first, second]): (&Query, [Pass; 2]),
    (points, start): (&Points, usize),
    formula: Formula,
    out: &mut [f32],
    left: &mut Vec<usize>,
) {
    Scratch::with(|Scratch { searcher, streaming, .. }| {
        let Streaming { unproven, again, values, copies } = &mut **streaming;
        let range = start..start + out.len();
        let count =
            searcher.stream(query, first.stencil, Stream { points, range, formula, out, unproven });

        // The last straggler is repeated, to make whole vectors.
        let padded = count.next_multiple_of(MAX_LANES);
        let index = |&place: &u16| start + usize::from(place);
        if count < 4 || second.strategy != Strategy::Scattered {
            return left.extend(unproven[..count].iter().map(index));
        }
        let last = unproven[count - 1];
        unproven[count..padded].fill(last);
        let (unproven, values) = (&unproven[..padded], &mut values[..padded]);
        let points = &points.pick(query.dimensions, unproven.iter().map(index), copies);
        if second.stencil == Stencil::Faces {
            values
                .iter_mut()
                .zip(unproven)
                .for_each(|(value, &place)| *value = out[usize::from(place)]);
        }

        let stream = Stream { points, range: 0..padded, formula, out: values, unproven: again };
        let count = searcher.stream(query, second.stencil, stream);
        values.iter().zip(unproven).for_each(|(&value, &place)| out[usize::from(place)] = value);
        left.extend(again[..count].iter().map(|&place| index(&unproven[usize::from(place)])));
    });
}
