//! Runs a scatter's body for each point in reach, one strip of samples at a time.
//!
//! Samples that lie close together, as in a picture, share a list of points. They all visit the same
//! one, so its id and whatever follows from that are scalars. Other samples each go through the cells
//! around themselves. Either way a sample meets its points in lattice order, with the same offsets.

use super::engine::{Reading, in_tiles};
use super::kernel;
use super::machine::{Block, Machine};
use super::registers::{CHUNK, Registers, STRIP};
use super::tape::ScatterStep;
use crate::Error;
use std::ops::Range;
use worley::{Samples, Settings};
use worley_simd::prelude::*;

/// A list takes in this many cells more than its strip needs, so that it serves the next ones too.
const MARGIN: f32 = 0.5;

/// The widest strip, in cells, that shares a list. A wider one has too many points that are out of
/// most samples' reach.
const WIDEST: f32 = 3.0;

/// How far out a strip can share a list, in cells. Floats that large still hold the margin.
const FARTHEST: f32 = 1e6;

/// Room for rounding, in cells, when points are left out as too far away.
const SLACK: f32 = 1e-3;

/// The least and the greatest coordinate along each axis. In 2D, z is 0.
type Bounds = [[f32; 3]; 2];

/// Those of a strip's samples, along each axis.
type Coordinates = [[f32; STRIP]; 3];

/// The points in a box, kept from strip to strip.
#[derive(Default)]
pub(super) struct List {
    /// The box and the seed, once there is a list.
    holds: Option<(Bounds, u32)>,
    /// The whole numbers that `places` are measured from, so that they are exact as `f32`.
    origin: [f32; 3],
    places: Vec<[f32; 3]>,
}

/// A strip's samples, in cells, snapped as the engine snaps them. The last fills the chunk.
struct Strip {
    samples: Range<usize>,
    coordinates: Coordinates,
}

impl Machine<'_> {
    pub(super) fn scatter(&mut self, step: &ScatterStep, block: &dyn Block) -> Result<(), Error> {
        let mut strip = Strip { samples: 0..0, coordinates: [[0.0; STRIP]; 3] };
        let mut list = std::mem::take(&mut self.lists[step.number]);
        for start in (0..block.len()).step_by(STRIP) {
            strip.samples = start..block.len().min(start + STRIP);
            let mut bounds = [[0.0; 3]; 2];
            for (axis, &place) in step.position.iter().enumerate() {
                let (given, len) = (self.registers.get_mut(place, start), strip.samples.len());
                [bounds[0][axis], bounds[1][axis]] = dispatch!(self.level, simd => snap(simd, given, len, &mut strip.coordinates[axis]));
            }
            kernel::run(self.level, &step.begin, &mut self.registers, strip.samples.clone());
            if self.update_list(step, &strip, bounds, &mut list, block)? {
                self.visit_list(step, &mut strip, bounds, &list, block)?;
            } else {
                self.visit_own_points(step, &strip, block)?;
            }
            kernel::run(self.level, &step.end, &mut self.registers, strip.samples.clone());
        }
        self.lists[step.number] = list;
        Ok(())
    }

    /// Makes sure that the list has every point in reach of a strip, or says that it can share none.
    fn update_list(
        &mut self,
        step: &ScatterStep,
        Strip { samples, .. }: &Strip,
        [low, high]: Bounds,
        list: &mut List,
        block: &dyn Block,
    ) -> Result<bool, Error> {
        let (dimensions, settings) = (step.position.len(), *step.cells.settings());
        let seeds: &[u32] = match step.seeds {
            Some(place) => {
                bytemuck::cast_slice(&self.registers.read(place, samples.start)[..samples.len()])
            }
            None => &[settings.seed],
        };
        let seed = seeds[0];
        let is_compact =
            |axis: usize| high[axis] - low[axis] < WIDEST && low[axis].abs() < FARTHEST;
        if !(0..dimensions).all(is_compact) || seeds.iter().any(|&other| other != seed) {
            return Ok(false);
        }
        let grown = |by: f32| [low.map(|x| x - step.reach - by), high.map(|x| x + step.reach + by)];
        // A part of the margin covers the rounding of a far box.
        let (wanted, held) = (grown(0.25 * MARGIN), grown(1.25 * MARGIN));
        if let Some(([from, to], known_seed)) = list.holds
            && known_seed == seed
            && (0..dimensions).all(|at| from[at] <= wanted[0][at] && wanted[1][at] <= to[at])
        {
            return Ok(true);
        }

        let cells = match step.seeds {
            Some(_) => Settings { seed, ..settings }.build()?.with_level(self.level),
            None => step.cells,
        };
        let [from, to] = held.map(|corner| corner.map(f64::from));
        let points: Vec<(u32, [f64; 3])> = if dimensions == 2 {
            let points = cells.points([from[0], from[1]], [to[0], to[1]])?;
            let lifted = |[x, y]: [f64; 2]| [x, y, 0.0];
            points.map(|point| (point.id, lifted(point.position))).take(STRIP + 1).collect()
        } else {
            cells
                .points(from, to)?
                .map(|point| (point.id, point.position))
                .take(STRIP + 1)
                .collect()
        };
        if points.len() > STRIP {
            return Ok(false);
        }
        (list.holds, list.origin) = (Some((held, seed)), low.map(f32::floor));
        list.places.clear();
        list.places.extend(points.iter().map(|(_, position)| -> [f32; 3] {
            each!(|axis| (position[axis] - f64::from(list.origin[axis])) as f32)
        }));
        for &(reading, place) in &step.list.inputs {
            for (out, (id, position)) in self.registers.get_mut(place, 0).iter_mut().zip(&points) {
                *out = match reading {
                    Reading::Point(axis) => in_tiles(position[axis], step.counts[axis]),
                    _ => f32::from_bits(*id),
                };
            }
        }
        self.run_steps(&step.list.steps, 0..points.len(), block)?;
        Ok(true)
    }

    fn visit_list(
        &mut self,
        step: &ScatterStep,
        Strip { samples, coordinates }: &mut Strip,
        [low, high]: Bounds,
        List { origin, places, .. }: &List,
        block: &dyn Block,
    ) -> Result<(), Error> {
        let (padded, limit) = (samples.len().next_multiple_of(CHUNK), (step.reach + SLACK).powi(2));
        let [low, high]: Bounds = [low, high].map(|end| each!(|axis| end[axis] - origin[axis]));
        dispatch!(self.level, _simd => {
            for (coordinates, origin) in coordinates[..step.position.len()].iter_mut().zip(origin) {
                coordinates.iter_mut().for_each(#[inline(always)] |coordinate| *coordinate -= origin);
            }
        });
        for (lane, place) in places.iter().enumerate() {
            let gap = |axis: usize| place[axis] - place[axis].clamp(low[axis], high[axis]);
            if gap(0).powi(2) + gap(1).powi(2) + gap(2).powi(2) > limit {
                continue;
            }
            for &(strip, scalar) in &step.list.results {
                self.registers.scalars[scalar] = self.registers.read(strip, 0)[lane];
            }
            self.measure(step, *place, (coordinates, padded));
            self.run_steps(&step.shared_body, samples.clone(), block)?;
        }
        Ok(())
    }

    fn visit_own_points(
        &mut self,
        step: &ScatterStep,
        Strip { samples, coordinates }: &Strip,
        block: &dyn Block,
    ) -> Result<(), Error> {
        let len = samples.len();
        let columns = coordinates.each_ref().map(|column| &column[..len]);
        let mut positions = Samples::columns(&columns[..step.position.len()]);
        let seeds: Option<Vec<u32>> = step.seeds.map(|place| {
            bytemuck::cast_slice(&self.registers.read(place, samples.start)[..len]).to_vec()
        });
        if let Some(seeds) = &seeds {
            positions = positions.with_seeds(seeds);
        }
        let (mut outcome, mut from_point) = (Ok(()), [[0.0; STRIP]; 3]);
        step.cells.visit_nearby(positions, step.reach, |nearby| {
            assert_eq!(nearby.samples, 0..len, "a strip is less than a batch of the engine");
            // Each sample is measured from its point, so that is at the origin.
            for (negated, offsets) in from_point.iter_mut().zip(nearby.offsets) {
                negated.iter_mut().zip(offsets).for_each(|(to, offset)| *to = -offset);
            }
            self.measure(step, [0.0; 3], (&from_point, len.next_multiple_of(CHUNK)));
            for &(reading, place) in &step.own_point {
                let out = &mut self.registers.get_mut(place, 0)[..len];
                let Reading::Point(axis) = reading else {
                    out.copy_from_slice(bytemuck::cast_slice(nearby.ids));
                    continue;
                };
                for ((out, &at), &by) in out.iter_mut().zip(columns[axis]).zip(nearby.offsets[axis])
                {
                    *out = in_tiles(f64::from(at) + f64::from(by), step.counts[axis]);
                }
            }
            if let Err(error) = self.run_steps(&step.own_body, samples.clone(), block) {
                outcome = Err(error);
            }
        })?;
        outcome
    }

    /// Writes the inputs of a body that say where a point is from the first `len` samples.
    fn measure(&mut self, step: &ScatterStep, point: [f32; 3], samples: (&Coordinates, usize)) {
        dispatch!(self.level, simd => match step.position.len() {
            2 => measure::<_, 2>(simd, step, point, samples, &mut self.registers),
            _ => measure::<_, 3>(simd, step, point, samples, &mut self.registers),
        });
    }
}

#[inline(always)]
fn measure<S: Simd, const D: usize>(
    simd: S,
    step: &ScatterStep,
    point: [f32; 3],
    (samples, len): (&Coordinates, usize),
    registers: &mut Registers,
) {
    let offsets = {
        #[inline(always)]
        |axis: usize, at: usize| splat(simd, point[axis]) - load(simd, &samples[axis], at)
    };
    let vectors = (0..len.min(STRIP) / lanes::<S>()).map(
        #[inline(always)]
        |n| n * lanes::<S>(),
    );
    for (axis, &place) in step.offsets.iter().flatten().enumerate().take(D) {
        let [out] = registers.strips_mut([place]);
        for at in vectors.clone() {
            store(offsets(axis, at), out, at);
        }
    }
    let [ranks, in_reach] = registers.strips_mut([step.rank, step.in_reach]);
    let (limit, zero, one) = (step.reach * step.reach, splat(simd, 0.0f32), splat(simd, 1.0f32));
    for at in vectors {
        let squares: [F32s<S>; D] = each!(|axis| offsets(axis, at) * offsets(axis, at));
        // This is the order of the nodes that it stands for, which is the engine's.
        let rank = if D == 2 { squares[0] } else { squares[D - 1] + squares[0] } + squares[1];
        store(rank, ranks, at);
        store(rank.simd_lt(limit).select(one, zero), in_reach, at);
    }
}

/// Rounds the first `len` coordinates to multiples of 2⁻²⁰, and gives the least and the greatest.
/// If any is NaN or infinite, both are NaN.
#[inline(always)]
fn snap<S: Simd>(simd: S, given: &mut [f32], len: usize, snapped: &mut [f32; STRIP]) -> [f32; 2] {
    const STEPS: f32 = (1 << 20) as f32;
    let (last, padded) = (given[len - 1], &mut given[..len.next_multiple_of(CHUNK)]);
    padded[len..].fill(last);
    // Several vectors of each keep one comparison from waiting for the last.
    let (mut low, mut high) = ([splat(simd, last); 2], [splat(simd, last); 2]);
    let mut is_finite = Mask::<S>::splat(simd, true);
    for (given, snapped) in
        padded.as_chunks::<CHUNK>().0.iter().zip(snapped.as_chunks_mut::<CHUNK>().0)
    {
        for n in 0..CHUNK / lanes::<S>() {
            let vector = load(simd, given, n * lanes::<S>());
            store((vector * STEPS).round_ties_even() * (1.0 / STEPS), snapped, n * lanes::<S>());
            // Neither NaN nor the sign of zero matters to a box, so the CPU's own rule will do.
            (low[n % 2], high[n % 2]) = (low[n % 2].min(vector), high[n % 2].max(vector));
            is_finite &= vector.abs().simd_lt(f32::INFINITY);
        }
    }
    let ends = [low[0].min(low[1]).reduce_min(), high[0].max(high[1]).reduce_max()];
    if is_finite.all_true() { ends } else { [f32::NAN; 2] }
}
