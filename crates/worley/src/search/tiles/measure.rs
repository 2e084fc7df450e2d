//! The inner loop: a patch's few points against all of its samples.

use fearless_simd_macros::simd;
use worley_simd::{greatest, prefetch, prelude::*};

use super::terms::{Group, MOST, Terms};
use super::{MOST_PATCHES, Plan, Tables};
use crate::Metric;
use crate::index::offset;
use crate::positions::WIDE;
use crate::ranks::{Formula, Ranked, keep_least, no_ranks};
use crate::search::{Block, Query, Share};

// The kinds of kernel. The first three are Euclidean: in 2D, in any case, and with spread terms.
const FLAT: u8 = 0;
const EUCLIDEAN: u8 = 1;
const SOLID: u8 = 2;
const MANHATTAN: u8 = 3;
const CHEBYSHEV: u8 = 4;

/// What measures and writes the patches of a block's tiles.
pub(super) struct Kernel<S> {
    pub run: fn(S, (&Query, &Plan), &Tables, &mut Block),
    /// How many samples it takes at a time, along x, y and z.
    pub grain: [usize; 3],
    /// Whether it needs [`Terms`] that are spread.
    pub is_spread: bool,
}

impl<S: Simd> Kernel<S> {
    #[inline(always)]
    pub fn choose(query: &Query, block: &Block) -> Self {
        let [_, height, depth, _] = block.lines.size();
        let (flat, thin, solid) = (block.lines.dimensions == 2, height < 3, depth >= 4);
        match (query.metric, block.namer.is_some(), query.needs.tracked()) {
            (Metric::Manhattan, named, ranks) => Self::any::<MANHATTAN>(named, ranks),
            (Metric::Chebyshev, named, ranks) => Self::any::<CHEBYSHEV>(named, ranks),
            (_, false, 1) if thin => Self::of::<EUCLIDEAN, 1, false, 4, 4>(),

            (_, false, 2) if thin => Self::of::<EUCLIDEAN, 2, false, 4, 4>(),
            (_, true, _) if solid => Self::of::<SOLID, 1, true, 1, 4>(),
            (_, false, 2) if block.share.formula.value == Ranked::Product => {
                Self::any::<EUCLIDEAN>(false, 2)
            }
            (_, false, 1) if solid => Self::of::<SOLID, 1, false, 1, 8>(),
            (_, false, 2) if solid => Self::of::<SOLID, 2, false, 1, 4>(),
            (_, false, 1) if flat => Self::of::<FLAT, 1, false, 2, 8>(),
            (_, false, 2) if flat => Self::of::<FLAT, 2, false, 2, 4>(),
            (_, named, ranks) => Self::any::<EUCLIDEAN>(named, ranks),
        }
    }

    #[inline(always)]
    fn any<const KIND: u8>(named: bool, ranks: usize) -> Self {
        match ranks {
            1 if named => Self::of::<KIND, 1, true, 1, 4>(),
            1 => Self::of::<KIND, 1, false, 2, 8>(),
            2 => Self::of::<KIND, 2, false, 1, 4>(),
            _ => Self::of::<KIND, 4, false, 1, 2>(),
        }
    }

    #[inline(always)]
    fn of<
        const KIND: u8,
        const K: usize,
        const NAMED: bool,
        const ACROSS: usize,
        const N: usize,
    >() -> Self {
        let run = measure::<S, KIND, K, NAMED, ACROSS, N>;
        Self { run, grain: [ACROSS * lanes::<S>(), N / ACROSS, 1], is_spread: KIND == SOLID }
    }
}

/// Keeps `K` ranks for a *group* of `N` vectors at a time, `ACROSS` to a row. If `NAMED`, it writes
/// the name of the nearest point and not a value.
#[simd]
#[inline(never)]
fn measure<
    S: Simd,
    const KIND: u8,
    const K: usize,
    const NAMED: bool,
    const ACROSS: usize,
    const N: usize,
>(
    simd: S,
    (query, plan): (&Query, &Plan),
    tables: &Tables,
    block: &mut Block,
) {
    let (width, rows, points) =
        (ACROSS * lanes::<S>(), N / ACROSS, tables.points.as_chunks::<64>().0);
    let first_points = &points[0];
    let (share, strides, horizon) = (block.share, block.strides, query.horizon());
    let formula = Formula { metric: metric::<KIND>(), ..share.formula };
    let (is_whole, words) = (share.is_whole(), tables.members.len() / 2);
    let start = offset(tables.start, strides);
    let subtracts = splat(simd, if formula.value == Ranked::Difference { u32::MAX } else { 0 });
    let is_late = const { !NAMED && K == 2 && N == 4 && (KIND == FLAT || KIND == SOLID) };
    // The ranks of the last group and where it goes, if it has yet to be written.
    let (mut last, mut last_at, mut nowhere) =
        ([[splat(simd, 0.0f32); K]; N], None, [0.0; 2 * WIDE]);
    let last = std::hint::black_box(&mut last);
    for (number, patch) in plan.patches().iter().enumerate().take(MOST_PATCHES) {
        let patch = patch.map(usize::from);
        let end: [usize; 3] = each!(|axis| tables.size[axis].min(patch[axis] + plan.patch[axis]));
        let word = |index: usize| {
            let [low, high] = &tables.members[index];
            u64::from(low[number]) | u64::from(high[number]) << 32
        };
        // Any point would do as the first, so it needn't be a member if this word has none.
        let first = word(0).trailing_zeros() % 64;
        let (others, first_terms) = (word(0) & !(1 << first), &first_points[first as usize]);
        let is_proven = tables.proven >> number & 1 == 1;

        let [mut x, mut y, mut z] = patch;
        if x >= end[0] || y >= end[1] || z >= end[2] {
            continue;
        }
        loop {
            let xs = each!(|n| load(simd, &tables.local[0], x % MOST[0] + n * lanes::<S>()));
            let at = start + x + y * strides[1] + z * strides[2];
            for row in (0..rows).filter(|_| KIND == SOLID && x % WIDE == 0) {
                // A tile of a volume has more rows than a processor can follow by itself.
                prefetch(
                    simd,
                    block.out.as_ptr().wrapping_add(at + row * strides[1] + plan.tile[0]),
                    1,
                );
            }
            let group = Group { first: [x, y, z], xs };
            let mut nearest = Nearest::<S, KIND, K, NAMED, N>::new::<ACROSS>(first_terms, group);
            let mut others = others;
            if is_late {
                let (mut out, stride) = match last_at.take() {
                    Some(at) => (&mut block.out[at..], strides[1]),
                    None => (&mut nowhere[..], 0),
                };
                let mut roots = [splat(simd, 0.0f32); K];
                macro_rules! steps { ($($step:literal)*) => {$(
let (n, rank) = ($step / K % N, $step % K);
roots[rank] = last[n][rank].sqrt();
if rank == K - 1 {
if n > 0 && n % ACROSS == 0 { out = &mut out[stride..]; }
let out = &mut out[n % ACROSS * lanes::<S>()..][..lanes::<S>()];
let values = if K == 1 { roots[0] } else { roots[K - 1] - F32s::<S>::from_bits(roots[0].to_bits() & subtracts) };
store(if is_whole { values } else { share.of::<S>(values, out) }, out, 0);
}
if others != 0 { nearest.add_one(&first_points[others.trailing_zeros() as usize], group); others &= others - 1; }
)*} }
                steps!(0 1 2 3 4 5 6 7);
            }
            nearest.add(first_points, others, group);
            let mut is_proven = is_proven && words == 1;
            if !is_proven {
                for index in 1..words {
                    nearest.add(&points[index], word(index), group);
                }
                is_proven = nearest.is_within(tables.first_horizon);
            }
            if !is_proven {
                for index in 0..words {
                    // A second look at a point would count it twice, but keeps names in order.
                    let seen = word(index) | u64::from(index == 0) << first;
                    let bits = word(words + index) & if NAMED { !0 } else { !seen };
                    nearest.add(&points[index], bits, group);
                }
                is_proven = nearest.is_within(horizon);
            }

            if is_proven && x + width <= end[0] && y + rows <= end[1] {
                if is_late {
                    (*last, last_at) = (nearest.ranks, Some(at));
                } else {
                    let values = if NAMED { nearest.names } else { formula.apply(nearest.ranks) };
                    write::<S, ACROSS, N>(
                        &mut block.out[at..],
                        strides[1],
                        (share, is_whole),
                        values,
                    );
                }
            } else {
                let index = each!(|axis| tables.start[axis] + [x, y, z, 0][axis]);
                let names = &{ nearest.names }[..if NAMED { N } else { 0 }];
                write_with_care::<S, K>(
                    simd,
                    block,
                    index,
                    (&{ nearest.ranks }, names),
                    (ACROSS, horizon),
                );
            }

            x += width;
            if x >= end[0] {
                (x, y) = (patch[0], y + rows);
                if y >= end[1] {
                    (y, z) = (patch[1], z + 1);
                    if z >= end[2] {
                        break;
                    }
                }
            }
        }
    }
    if let Some(at) = last_at {
        write::<S, ACROSS, N>(
            &mut block.out[at..],
            strides[1],
            (share, is_whole),
            formula.apply(*last),
        );
    }
}

/// Writes a group's share of the output, which is `stride` from row to row.
#[inline(always)]
fn write<S: Simd, const ACROSS: usize, const N: usize>(
    mut out: &mut [f32],
    stride: usize,
    (share, is_whole): (Share, bool),
    mut values: [F32s<S>; N],
) {
    if !is_whole {
        // Rows are often 4 KiB apart, and then a load waits for the store above it.
        let mut out = &*out;
        for n in 0..N {
            if n > 0 && n % ACROSS == 0 {
                out = &out[stride..];
            }
            values[n] = share.of::<S>(values[n], &out[n % ACROSS * lanes::<S>()..]);
        }
    }
    for n in 0..N {
        if n > 0 && n % ACROSS == 0 {
            out = &mut out[stride..];
        }
        store(values[n], out, n % ACROSS * lanes::<S>());
    }
}

const fn metric<const KIND: u8>() -> Metric {
    match KIND {
        MANHATTAN => Metric::Manhattan,
        CHEBYSHEV => Metric::Chebyshev,
        _ => Metric::Euclidean,
    }
}

/// The least ranks so far at a group of samples, and if `NAMED` the name of the nearest point.
struct Nearest<S: Simd, const KIND: u8, const K: usize, const NAMED: bool, const N: usize> {
    ranks: [[F32s<S>; K]; N],
    names: [F32s<S>; N],
}

impl<S: Simd, const KIND: u8, const K: usize, const NAMED: bool, const N: usize>
    Nearest<S, KIND, K, NAMED, N>
{
    #[inline(always)]
    fn measure<const ACROSS: usize>(point: &Terms, group: Group<S, ACROSS>) -> [F32s<S>; N] {
        match KIND {
            FLAT => point.ranks::<S, false, false, ACROSS, N>(metric::<KIND>(), group),
            SOLID => point.ranks::<S, true, true, ACROSS, N>(metric::<KIND>(), group),
            _ => point.ranks::<S, false, true, ACROSS, N>(metric::<KIND>(), group),
        }
    }

    #[inline(always)]
    fn new<const ACROSS: usize>(point: &Terms, group: Group<S, ACROSS>) -> Self {
        let (simd, first) = (group.xs[0].token(), Self::measure(point, group));
        let ranks =
            each!(|n| each!(|rank| if rank == 0 { first[n] } else { no_ranks::<S, 1>(simd)[0] }));
        Self { ranks, names: [splat(simd, point.name); N] }
    }

    /// Adds the points whose bits are set.
    #[inline(always)]
    fn add<const ACROSS: usize>(
        &mut self,
        points: &[Terms; 64],
        mut bits: u64,
        group: Group<S, ACROSS>,
    ) {
        while bits != 0 {
            self.add_one(&points[bits.trailing_zeros() as usize], group);
            bits &= bits - 1;
        }
    }

    #[inline(always)]
    fn add_one<const ACROSS: usize>(&mut self, point: &Terms, group: Group<S, ACROSS>) {
        let ranks = Self::measure(point, group);
        for n in 0..N {
            keep_least(&mut self.ranks[n], ranks[n]);
            if NAMED {
                // Points come in lattice order, so the later one wins a tie.
                let wins = ranks[n].to_bits().simd_eq(self.ranks[n][0].to_bits());
                self.names[n] = wins.select(splat(ranks[n].token(), point.name), self.names[n]);
            }
        }
    }

    #[inline(always)]
    fn is_within(&self, horizon: f32) -> bool {
        let mut worst = self.ranks[0][K - 1];
        for ranks in &self.ranks[1..] {
            worst = greatest(worst, ranks[K - 1]);
        }
        worst.simd_lt(horizon).all_true()
    }
}

/// Writes a group that overhangs the block, or has samples whose last rank is past the horizon.
#[simd]
#[inline(never)]
fn write_with_care<S: Simd, const K: usize>(
    _: S,
    block: &mut Block,
    [x, y, z, w]: [usize; 4],
    (ranks, names): (&[[F32s<S>; K]], &[F32s<S>]),
    (across, horizon): (usize, f32),
) {
    let [width, height, ..] = block.lines.size();
    for (n, &ranks) in ranks.iter().enumerate() {
        let index = [x + n % across * lanes::<S>(), y + n / across, z, w];
        if index[0] < width && index[1] < height {
            let values = match names.get(n) {
                Some(&names) => names,
                None => block.share.formula.apply([ranks])[0],
            };
            block.write_with_care::<S>(index, values, !ranks[K - 1].simd_lt(horizon));
        }
    }
}
