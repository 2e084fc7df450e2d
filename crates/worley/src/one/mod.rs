//! Values at one position.
//!
//! The public methods are generic, and only pick one that is not. So the kernels are compiled here,
//! and not in the caller's crate. Coordinates are passed one by one, since an array would go through
//! memory, and reading it back as a vector takes as long as a search.

mod kernels;

use worley_simd::{prelude::*, with_token};

use crate::lattice::Lattice;
use crate::positions::is_in_range;
use crate::ranks::Ranked;
use crate::search::single;
use crate::worley::valid;
use crate::{Coordinate, Output, Samples, Value, Worley, random};
use kernels::{borders, direct, direct_id, owner, ranked, sum, usual_f1, warped};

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
            (2 | 3, Some(Ranked::F1)) if self.has_quick_f1 => self.quick_f1(D, x, y, z),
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
        with_token!(tuned self.level, simd => match dimensions {
            2 => direct_id::<_, 2>(simd, self, x, y, z),
            _ => direct_id::<_, 3>(simd, self, x, y, z),
        })
    }

    #[inline(never)]
    fn quick_f1(&self, dimensions: usize, x: f64, y: f64, z: f64) -> f32 {
        with_token!(tuned self.level, simd => match dimensions {
            2 => usual_f1::<_, 2>(simd, self, x, y, z),
            _ => usual_f1::<_, 3>(simd, self, x, y, z),
        })
    }

    #[inline(never)]
    fn f1_2d(&self, x: f64, y: f64) -> f32 {
        with_token!(tuned self.level, simd => direct::<_, 2, 1>(simd, self, Ranked::F1, x, y, y))
    }

    #[inline(never)]
    fn f1_3d(&self, x: f64, y: f64, z: f64) -> f32 {
        with_token!(tuned self.level, simd => direct::<_, 3, 1>(simd, self, Ranked::F1, x, y, z))
    }

    #[inline(never)]
    fn plain_2d(&self, value: Ranked, x: f64, y: f64) -> f32 {
        with_token!(tuned self.level, simd => direct::<_, 2, 2>(simd, self, value, x, y, y))
    }

    #[inline(never)]
    fn plain_3d(&self, value: Ranked, x: f64, y: f64, z: f64) -> f32 {
        with_token!(tuned self.level, simd => direct::<_, 3, 2>(simd, self, value, x, y, z))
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
        let settings = self.settings();
        let is_bare = settings.octaves == 1 && settings.warp == 0.0;
        let found = match dimensions {
            _ if !is_in_range([x, y, z, w]) => return f32::NAN,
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
            return match self.is_usual::<D>() {
                true => with_token!(tuned self.level, simd => match value.ranks() {
                    1 | 2 => ranked::<_, D, 2, true>(simd, octave, value, x, y, z, w),
                    _ => ranked::<_, D, 4, true>(simd, octave, value, x, y, z, w),
                }),
                false => with_token!(self.level, simd => {
                    ranked::<_, D, 4, false>(simd, octave, value, x, y, z, w)
                }),
            };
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
        let (level, octave) = (self.level, (self.settings(), lattice));
        match self.is_usual::<D>() {
            true => with_token!(tuned level, simd => owner::<_, D, true>(simd, octave, x, y, z, w)),
            false => with_token!(level, simd => owner::<_, D, false>(simd, octave, x, y, z, w)),
        }
    }

    /// Whether there are kernels with this pattern's lattice and metric as constants.
    #[inline(always)]
    fn is_usual<const D: usize>(&self) -> bool {
        D < 4
            && self.level.is_tuned()
            && self.lattice.is_usual()
            && self.settings().metric.is_separable()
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
        let Some(warp) = &self.warp else { return [x, y, z, w] };
        with_token!(self.level, simd => warped::<_, D>(simd, (warp, self.settings().warp), x, y, z, w))
    }
}
