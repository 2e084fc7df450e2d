//! The inner loop: a patch's few points against all of its samples.

use fearless_simd_macros::simd;
use worley_simd::{prefetch, prelude::*};

use super::form::Form;
use super::nearest::Nearest;
use super::terms::{Group, MOST, MOST_PATCHES};
use super::tile::Tile;
use super::tiling::Tiling;
use crate::index::offset;
use crate::pattern::geometry::RankKind;
use crate::query::Query;
use crate::samples::MAX_LANES;
use crate::search::grid::block::{Block, store_share};
use crate::values::{Conversion, Formula, Share};

/// Keeps `K` ranks for a *group* of `N` vectors at a time, `ACROSS` to a row. If `NAMED`, it writes
/// the name of the nearest point and not a value.
#[simd]
#[inline(never)]
pub(super) fn measure<
    S: Simd,
    F: Form,
    const K: usize,
    const NAMED: bool,
    const ACROSS: usize,
    const N: usize,
>(
    simd: S,
    (query, tiling): (&Query, &Tiling),
    tile: &Tile,
    block: &mut Block,
) {
    let (width, rows, points) =
        (ACROSS * lanes::<S>(), N / ACROSS, tile.points.as_chunks::<64>().0);
    let first_points = &points[0];
    let (share, strides, horizon) = (block.share, block.strides, query.horizon());
    let ranks = if F::IS_WEIGHTED {
        RankKind::Lifted(query.greatest_weight())
    } else {
        F::METRIC.rank_kind()
    };
    let conversion = Conversion { ranks, ..block.conversion };
    let (is_whole, words) = (share == Share::WHOLE, tile.members.len() / 2);
    let [start, next] = [tile.start, tile.next].map(|tile| offset(tile, strides));

    // Eight square roots in a row hold up the minima behind them. So a group of F2 or F2 − F1 is
    // written late, a root at a time between the next group's points. For F1 that doesn't pay.
    let is_late = const { K == 2 && N == 4 && F::WRITES_LATE };
    let subtracts =
        splat(simd, if conversion.formula == Formula::Difference { u32::MAX } else { 0 });
    let (mut last, mut last_at) = ([[splat(simd, 0.0f32); K]; N], None);
    // The waiting group is kept in memory, since the registers are needed for the next. When no
    // group is waiting, the same instructions run, and store to a dummy.
    let (last, mut dummy) = (std::hint::black_box(&mut last), [0.0; 2 * MAX_LANES]);

    for (number, patch) in tiling.patches().iter().enumerate().take(MOST_PATCHES) {
        let patch = patch.map(usize::from);
        let end: [usize; 3] = each!(|axis| tile.size[axis].min(patch[axis] + tiling.patch[axis]));
        let word = |index: usize| {
            let [low, high] = &tile.members[index];
            u64::from(low[number]) | u64::from(high[number]) << 32
        };
        // Start from the first member. If the first 64 points have none, take any: measuring one
        // point more changes no result.
        let first = word(0).trailing_zeros() % 64;
        let (others, first_terms) = (word(0) & !(1 << first), &first_points[first as usize]);
        let is_proven = tile.proven >> number & 1 == 1;

        let [mut x, mut y, mut z] = patch;
        if x >= end[0] || y >= end[1] || z >= end[2] {
            continue;
        }
        loop {
            let xs = each!(|n| load(simd, &tile.local[0], x % MOST[0] + n * lanes::<S>()));
            let at = start + x + y * strides[1] + z * strides[2];
            for row in (0..rows).filter(|_| F::IS_SPREAD && x % MAX_LANES == 0) {
                // A tile of a volume has more rows than a processor can follow by itself.
                prefetch(
                    simd,
                    block.out.as_ptr().wrapping_add(at - start + next + row * strides[1]),
                    1,
                );
            }
            let group = Group { first: [x, y, z], xs };
            let mut nearest = Nearest::<S, K, NAMED, N>::new::<F, ACROSS>(first_terms, group);
            let mut others = others;
            if is_late {
                let (mut out, stride) = match last_at.take() {
                    Some(at) => (&mut block.out[at..], strides[1]),
                    None => (&mut dummy[..], 0),
                };
                macro_rules! add_a_point {
                    () => {
                        if others != 0 {
                            nearest.add_one::<F, ACROSS>(
                                &first_points[others.trailing_zeros() as usize],
                                group,
                            );
                            others &= others - 1;
                        }
                    };
                }
                // The compiler won't unroll a loop of this size.
                macro_rules! write_late {
                    ($($n:literal)*) => {$(
                        let f1 = last[$n % N][0].sqrt();
                        add_a_point!();
                        let f2 = last[$n % N][K - 1].sqrt();
                        let values = f2 - F32s::<S>::from_bits(f1.to_bits() & subtracts);
                        if $n > 0 && $n % ACROSS == 0 {
                            out = &mut out[stride..];
                        }
                        let to = &mut out[$n % ACROSS * lanes::<S>()..][..lanes::<S>()];
                        if is_whole { store(values, to, 0) } else { store_share::<S>(share, values, to) }
                        add_a_point!();
                    )*};
                }
                write_late!(0 1 2 3);
            }
            nearest.add::<F, ACROSS>(first_points, others, group);

            let mut is_proven = is_proven && words == 1;
            if !is_proven {
                for index in 1..words {
                    nearest.add::<F, ACROSS>(&points[index], word(index), group);
                }
                is_proven = nearest.is_within(tile.first_horizon);
            }
            if !is_proven {
                for index in 0..words {
                    // Skip the points already measured, or F2 could repeat F1. With names only one
                    // rank is kept, so measure them again: ties then go by lattice order.
                    let seen = word(index) | u64::from(index == 0) << first;
                    let bits = word(words + index) & if NAMED { !0 } else { !seen };
                    nearest.add::<F, ACROSS>(&points[index], bits, group);
                }
                is_proven = nearest.is_within(horizon);
            }

            if is_proven && x + width <= end[0] && y + rows <= end[1] {
                if is_late {
                    (*last, last_at) = (nearest.ranks, Some(at));
                } else {
                    let values =
                        if NAMED { nearest.names } else { conversion.apply(nearest.ranks) };
                    write::<S, ACROSS, N>(
                        &mut block.out[at..],
                        strides[1],
                        (share, is_whole),
                        values,
                    );
                }
            } else {
                let index = each!(|axis| tile.start[axis] + [x, y, z, 0][axis]);
                let names = &{ nearest.names }[..if NAMED { N } else { 0 }];
                write_masked::<S, K>(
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
            conversion.apply(*last),
        );
    }
}

/// Writes a group's share of the output, which is `stride` from row to row.
#[inline(always)]
pub(super) fn write<S: Simd, const ACROSS: usize, const N: usize>(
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
            values[n] = share.add(
                values[n],
                #[inline(always)]
                || load(values[n].token(), out, n % ACROSS * lanes::<S>()),
            );
        }
    }
    for n in 0..N {
        if n > 0 && n % ACROSS == 0 {
            out = &mut out[stride..];
        }
        store(values[n], out, n % ACROSS * lanes::<S>());
    }
}

/// Writes a group that overhangs the block, or has samples whose last rank is past the horizon.
#[simd]
#[inline(never)]
fn write_masked<S: Simd, const K: usize>(
    _: S,
    block: &mut Block,
    [x, y, z, w]: [usize; 4],
    (ranks, names): (&[[F32s<S>; K]], &[F32s<S>]),
    (across, horizon): (usize, f32),
) {
    let [width, height, ..] = block.axes.size();
    for (n, &ranks) in ranks.iter().enumerate() {
        let index = [x + n % across * lanes::<S>(), y + n / across, z, w];
        if index[0] < width && index[1] < height {
            let values = match names.get(n) {
                Some(&names) => names,
                None => block.conversion.apply([ranks])[0],
            };
            block.write_masked::<S>(index, values, !ranks[K - 1].simd_lt(horizon));
        }
    }
}
