//! Values at one position.
//!
//! The public methods are generic, and only pick one that is not. So the kernels are compiled here,
//! and not in the caller's crate. Coordinates are passed one by one, since an array would go through
//! memory, and reading it back as a vector takes as long as a search.

mod kernels;

use worley_simd::{prelude::*, with_token};

use crate::lattice::Lattice;
use crate::positions::MAX_COORDINATE;
use crate::ranks::Ranked;
use crate::search::single;
use crate::worley::valid;
use crate::{Coordinate, Metric, Output, Samples, Value, Worley, gradient, random};
use kernels::{borders, direct, direct_id, owner, ranked, shifted, sum, usual_f1};

/// Pads a position to four coordinates.
#[inline(always)]
pub(crate) fn widen<T: Coordinate, const D: usize>(position: [T; D]) -> [f64; 4] {
    const { assert!(2 <= D && D <= 4, "a position has 2, 3 or 4 coordinates") };
    each!(|axis| position.get(axis).map_or(0.0, |&coordinate| coordinate.into()))
}

impl Worley {
    /// The distance to the nearest point.
    ///
    /// A position is 2, 3 or 4 of `f32` or `f64`: an array, or a vector from glam, mint or the like.
    /// For many positions, [`fill`](Self::fill) is several times as fast.
    #[inline(always)]
    pub fn f1<T: Coordinate, const D: usize>(&self, position: impl Into<[T; D]>) -> f32 {
        self.value(Value::F1, position)
    }

    /// Any value at one position.
    ///
    /// # Panics
    /// If the value [doesn't suit](Self::check) the metric, or names an axis that the position lacks.
    #[inline(always)]
    #[track_caller]
    pub fn value<T: Coordinate, const D: usize>(
        &self,
        value: Value,
        position: impl Into<[T; D]>,
    ) -> f32 {
        let [x, y, z, w] = widen(position.into());
        if let Value::Random(n) = value
            && self.is_direct
            && is_in_range([x, y, z, w])
        {
            return random(self.id::<f64, D>(each!(|axis| [x, y, z, w][axis])), n);
        }
        match (D, Ranked::of(&value)) {
            (2, Some(Ranked::F1)) if self.is_direct => self.f1_2d(x, y),
            (3, Some(Ranked::F1)) if self.is_direct => self.f1_3d(x, y, z),
            (2, Some(value)) if self.is_direct && value.ranks() == 2 => self.plain_2d(value, x, y),
            (3, Some(value)) if self.is_direct && value.ranks() == 2 => {
                self.plain_3d(value, x, y, z)
            }
            (_, Some(_)) => self.any_value(&value, D, x, y, z, w),
            (_, None) => {
                valid(self.check_value(&value, D));
                self.any_value(&value, D, x, y, z, w)
            }
        }
    }

    /// The id of the nearest point.
    #[inline(always)]
    pub fn id<T: Coordinate, const D: usize>(&self, position: impl Into<[T; D]>) -> u32 {
        let [x, y, z, w] = widen(position.into());
        match D {
            2 | 3 if self.is_direct => self.quick_id(D, x, y, z),
            _ => self.any_id(D, x, y, z, w),
        }
    }

    #[inline(never)]
    fn quick_id(&self, dimensions: usize, x: f64, y: f64, z: f64) -> u32 {
        with_token!(self.level, simd => match dimensions {
            2 => direct_id::<_, 2>(simd, self, x, y, z),
            _ => direct_id::<_, 3>(simd, self, x, y, z),
        })
    }

    #[inline(never)]
    fn f1_2d(&self, x: f64, y: f64) -> f32 {
        with_token!(self.level, simd => direct::<_, 2, 1>(simd, self, Ranked::F1, x, y, y))
    }

    #[inline(never)]
    fn f1_3d(&self, x: f64, y: f64, z: f64) -> f32 {
        with_token!(self.level, simd => direct::<_, 3, 1>(simd, self, Ranked::F1, x, y, z))
    }

    #[inline(never)]
    fn plain_2d(&self, value: Ranked, x: f64, y: f64) -> f32 {
        with_token!(self.level, simd => direct::<_, 2, 2>(simd, self, value, x, y, y))
    }

    #[inline(never)]
    fn plain_3d(&self, value: Ranked, x: f64, y: f64, z: f64) -> f32 {
        with_token!(self.level, simd => direct::<_, 3, 2>(simd, self, value, x, y, z))
    }

    /// Any value that has been checked.
    #[inline(never)]
    pub(crate) fn any_value(
        &self,
        value: &Value,
        dimensions: usize,
        x: f64,
        y: f64,
        z: f64,
        w: f64,
    ) -> f32 {
        let (settings, level) = (self.settings(), self.level);
        let is_usual_f1 = matches!(value, Value::F1)
            && self.lattice.is_usual()
            && settings.metric == Metric::Euclidean;
        let is_bare = settings.octaves == 1 && settings.warp == 0.0;
        let found = match dimensions {
            _ if !is_in_range([x, y, z, w]) => return f32::NAN,
            2 if is_usual_f1 => with_token!(level, simd => usual_f1::<_, 2>(simd, self, x, y, z)),
            3 if is_usual_f1 => with_token!(level, simd => usual_f1::<_, 3>(simd, self, x, y, z)),
            2 if is_bare => self.octave::<2>(&self.lattice, value, [x, y, z, w]),
            3 if is_bare => self.octave::<3>(&self.lattice, value, [x, y, z, w]),
            2 => self.sum_octaves::<2>(value, x, y, z, w),
            3 => self.sum_octaves::<3>(value, x, y, z, w),
            _ => self.sum_octaves::<4>(value, x, y, z, w),
        };
        if found.is_nan() { self.search_wider(value, dimensions, x, y, z, w) } else { found }
    }

    /// NaN if any octave is unproven.
    #[inline(never)]
    fn sum_octaves<const D: usize>(&self, value: &Value, x: f64, y: f64, z: f64, w: f64) -> f32 {
        let position = self.warped::<D>([x, y, z, w]);
        if matches!(value, Value::Offset(_)) {
            return self.octave::<D>(&self.lattice, value, position);
        }
        sum::<D>((self.settings(), &self.lattice), position, |lattice, position| {
            self.octave::<D>(lattice, value, position)
        })
    }

    /// One octave's value, or NaN if it is unproven.
    #[inline(always)]
    pub(crate) fn octave<const D: usize>(
        &self,
        lattice: &Lattice,
        value: &Value,
        [x, y, z, w]: [f64; 4],
    ) -> f32 {
        let octave = (self.settings(), lattice);
        if let Some(value) = Ranked::of(value) {
            return with_token!(self.level, simd => match (self.is_usual::<D>(), value.ranks()) {
                (true, 1 | 2) => ranked::<_, D, 2, true>(simd, octave, value, x, y, z, w),
                (true, _) => ranked::<_, D, 4, true>(simd, octave, value, x, y, z, w),
                (false, _) => ranked::<_, D, 4, false>(simd, octave, value, x, y, z, w),
            });
        }
        match (self.owner::<D>(lattice, [x, y, z, w]), value) {
            (None, _) => f32::NAN,
            (Some(owner), Value::Random(n)) => random(owner.id, *n),
            (Some(owner), Value::Offset(axis)) => owner.offset[*axis],
            (Some(owner), _) => with_token!(self.level, simd => {
                borders::<_, D>(simd, octave, (value, &owner), x, y, z, w)
            }),
        }
    }

    #[inline(always)]
    fn owner<const D: usize>(
        &self,
        lattice: &Lattice,
        [x, y, z, w]: [f64; 4],
    ) -> Option<single::Owner<D>> {
        let settings = self.settings();
        with_token!(self.level, simd => match self.is_usual::<D>() {
            true => owner::<_, D, true>(simd, (settings, lattice), x, y, z, w),
            false => owner::<_, D, false>(simd, (settings, lattice), x, y, z, w),
        })
    }

    /// Whether there are kernels with this pattern's lattice and metric as constants.
    #[inline(always)]
    fn is_usual<const D: usize>(&self) -> bool {
        D < 4 && self.lattice.is_usual() && self.settings().metric.is_separable()
    }

    #[inline(never)]
    fn any_id(&self, dimensions: usize, x: f64, y: f64, z: f64, w: f64) -> u32 {
        let position = [x, y, z, w];
        let found = match dimensions {
            _ if !is_in_range(position) => return 0,
            2 => self.owner::<2>(&self.lattice, self.warped::<2>(position)).map(|owner| owner.id),
            3 => self.owner::<3>(&self.lattice, self.warped::<3>(position)).map(|owner| owner.id),
            _ => self.owner::<4>(&self.lattice, self.warped::<4>(position)).map(|owner| owner.id),
        };
        found.unwrap_or_else(|| {
            let mut id = [0];
            self.fill_checked(
                &Samples::interleaved(&[x, y, z, w][..dimensions], dimensions),
                1,
                &mut [Output::Id(&mut id)],
            );
            id[0]
        })
    }

    /// Searches as for a batch, which goes on until it has a proof.
    #[cold]
    #[inline(never)]
    fn search_wider(
        &self,
        value: &Value,
        dimensions: usize,
        x: f64,
        y: f64,
        z: f64,
        w: f64,
    ) -> f32 {
        let (position, mut out) = ([x, y, z, w], [0.0]);
        self.fill_checked(
            &Samples::interleaved(&position[..dimensions], dimensions),
            1,
            &mut [Output::Value(*value, &mut out)],
        );
        out[0]
    }

    /// Where the warp moves a position that is in range.
    #[inline(always)]
    pub(crate) fn warped<const D: usize>(&self, [x, y, z, w]: [f64; 4]) -> [f64; 4] {
        let (settings, position) = (self.settings(), [x, y, z, w]);
        let Some(fractal) = settings.warp_fractal() else { return position };
        let shifts = with_token!(self.level, simd => {
            gradient::at_one::<_, D>(simd, settings.seed, &fractal, x, y, z, w)
        });
        shifted(position, shifts, settings.warp)
    }
}

/// As bits, the test of the range leaves the floating-point units to the search.
#[inline(always)]
pub(crate) fn is_in_range<const D: usize>(position: [f64; D]) -> bool {
    position.into_iter().all(
        #[inline(always)]
        |x| x.to_bits() << 1 <= MAX_COORDINATE.to_bits() << 1,
    )
}
