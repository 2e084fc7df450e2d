//! Values at one position.

use worley_simd::with_token;

use crate::lattice::Lattice;
use crate::positions::{MAX_COORDINATE, in_range, snap};
use crate::search::single::{self, Survey};
use crate::search::{Needs, Query};
use crate::worley::{Shortcut, valid};
use crate::{Coordinate, Layout, Output, Samples, Value, Worley, random};

/// Pads a position to four coordinates.
#[inline(always)]
pub(crate) fn widen<T: Coordinate, const D: usize>(position: [T; D]) -> [f64; 4] {
    const { assert!(2 <= D && D <= 4, "a position has 2, 3 or 4 coordinates") };
    worley_simd::each!(|axis| position.get(axis).map_or(0.0, |&coordinate| coordinate.into()))
}

impl Worley {
    /// The distance to the nearest point.
    ///
    /// A position is 2, 3 or 4 of `f32` or `f64`: an array, or a vector from glam, mint or the like.
    /// For many positions, [`fill`](Self::fill) is several times as fast.
    #[inline]
    pub fn f1<T: Coordinate, const D: usize>(&self, position: impl Into<[T; D]>) -> f32 {
        self.value(Value::F1, position)
    }

    /// Any value at one position.
    ///
    /// # Panics
    /// If the value [doesn't suit](Self::check) the metric, or names an axis that the position lacks.
    #[inline]
    #[track_caller]
    pub fn value<T: Coordinate, const D: usize>(
        &self,
        value: Value,
        position: impl Into<[T; D]>,
    ) -> f32 {
        let [x, y, z, w] = widen(position.into());
        // The calls are not generic, so their kernels are compiled here and not in the caller's crate.
        let found = match (D, value.ranks()) {
            (2, Some(1)) => self.f1_2d(x, y),
            (3, Some(1)) => self.f1_3d(x, y, z),
            (2, Some(2)) => self.plain_2d(value, x, y),
            (3, Some(2)) => self.plain_3d(value, x, y, z),
            _ => f32::NAN,
        };
        if found.is_nan() { self.any_value(value, [x, y, z, w], D) } else { found }
    }

    /// The id of the nearest point.
    #[inline]
    pub fn id<T: Coordinate, const D: usize>(&self, position: impl Into<[T; D]>) -> u32 {
        self.any_id(widen(position.into()), D)
    }

    #[inline(never)]
    fn f1_2d(&self, x: f64, y: f64) -> f32 {
        self.quick_f1::<2>([x, y, 0.0, 0.0])
    }

    #[inline(never)]
    fn f1_3d(&self, x: f64, y: f64, z: f64) -> f32 {
        self.quick_f1::<3>([x, y, z, 0.0])
    }

    #[inline(never)]
    fn plain_2d(&self, value: Value, x: f64, y: f64) -> f32 {
        self.plain::<2>(value, [x, y, 0.0, 0.0])
    }

    #[inline(never)]
    fn plain_3d(&self, value: Value, x: f64, y: f64, z: f64) -> f32 {
        self.plain::<3>(value, [x, y, z, 0.0])
    }

    #[inline(always)]
    fn quick_f1<const D: usize>(&self, [x, y, z, w]: [f64; 4]) -> f32 {
        // As bits, the test of the range leaves the floating-point units to the search.
        let largest = [x, y, z][..D].iter().fold(0, |largest, x| largest.max(x.to_bits() << 1));
        if self.shortcut != Shortcut::Quick || largest > MAX_COORDINATE.to_bits() << 1 {
            return if D == 2 {
                self.plain_2d(Value::F1, x, y)
            } else {
                self.plain_3d(Value::F1, x, y, z)
            };
        }
        with_token!(self.level.narrowed(), simd => single::quick_f1::<_, D>(simd, &self.lattice, x, y, z, w))
    }

    #[inline(always)]
    fn plain<const D: usize>(&self, value: Value, [x, y, z, w]: [f64; 4]) -> f32 {
        if self.shortcut == Shortcut::None || !(in_range(x) && in_range(y) && in_range(z)) {
            return f32::NAN;
        }
        with_token!(self.level, simd => single::plain::<_, D>(simd, &self.lattice, value, x, y, z, w))
    }

    #[inline(never)]
    #[track_caller]
    pub(crate) fn any_value(&self, value: Value, position: [f64; 4], dimensions: usize) -> f32 {
        let mut out = [0.0];
        let output = Output::Value(value, &mut out);
        valid(self.check_output(&output, dimensions));
        let needs = Needs::of([&output]);
        let named = usize::from(needs.owner());
        let pick = |found: Survey| match value {
            Value::F1 => found.distances[0],
            Value::F2 => found.distances[1],
            Value::F3 => found.distances[2],
            Value::F4 => found.distances[3],
            Value::F2MinusF1 => found.distances[1] - found.distances[0],
            Value::F1TimesF2 => found.distances[1] * found.distances[0],
            Value::Edge => found.edge,
            Value::Round => found.round,
            Value::Smooth => found.smooth,
            Value::Random(n) => random(found.ids[0], n),
            Value::Offset(axis) => found.offsets[0][axis],
        };
        let settings = self.settings();
        let sum = self.warped(position, dimensions).and_then(|position| {
            if settings.octaves == 1 || !output.sums_octaves() {
                return self
                    .look_around(&self.lattice, needs, position, dimensions, named)
                    .map(pick);
            }
            settings.fractal().octaves().try_fold(0.0, |sum, octave| {
                let scaled =
                    std::array::from_fn(|axis| octave.scale_one(axis, snap(position[axis])));
                let lattice = Lattice::new(settings, octave.stream, octave.period);
                Some(
                    sum + pick(self.look_around(&lattice, needs, scaled, dimensions, named)?)
                        * octave.weight,
                )
            })
        });
        sum.unwrap_or_else(|| {
            self.fill_checked(
                &Samples::interleaved(&position[..dimensions], dimensions),
                1,
                &mut [Output::Value(value, &mut out)],
            );
            out[0]
        })
    }

    #[inline(never)]
    fn any_id(&self, position: [f64; 4], dimensions: usize) -> u32 {
        let needs = Needs { tag: true, ..Needs::default() };
        let found = self
            .warped(position, dimensions)
            .and_then(|at| self.look_around(&self.lattice, needs, at, dimensions, 1));
        found.map_or_else(
            || {
                let mut id = [0];
                self.fill_checked(
                    &Samples::interleaved(&position[..dimensions], dimensions),
                    1,
                    &mut [Output::Id(&mut id)],
                );
                id[0]
            },
            |found| found.ids[0],
        )
    }

    /// Where the warp moves a position, if that is in range.
    #[inline(always)]
    pub(crate) fn warped(&self, position: [f64; 4], dimensions: usize) -> Option<[f64; 4]> {
        let settings = self.settings();
        let position = position.into_iter().all(in_range).then_some(position)?;
        let Some(fractal) = settings.warp_fractal() else { return Some(position) };
        let shifts =
            crate::gradient::at(self.level, settings.seed, &fractal, position, [dimensions; 2]);
        Some(std::array::from_fn(|axis| {
            snap(position[axis]) + snap((shifts[axis] * settings.warp).into())
        }))
    }

    /// Searches one octave with the cells in the lanes, where that is possible and is enough.
    #[inline(always)]
    pub(crate) fn look_around(
        &self,
        lattice: &Lattice,
        needs: Needs,
        position: [f64; 4],
        dimensions: usize,
        named: usize,
    ) -> Option<Survey> {
        if lattice.points > 1 || lattice.layout == Layout::Poisson {
            return None;
        }
        let (query, mut found) =
            (Query::untuned(self.settings(), *lattice, needs), Survey::default());
        let proven = with_token!(self.level, simd => match dimensions {
            2 => single::survey::<_, 2, 16>(simd, &query, position, named, &mut found),
            3 => single::survey::<_, 3, 48>(simd, &query, position, named, &mut found),
            _ => single::survey::<_, 4, 144>(simd, &query, position, named, &mut found),
        });
        proven.then_some(found)
    }
}
