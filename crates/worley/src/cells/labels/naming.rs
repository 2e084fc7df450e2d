//! Turns the nearest point of each sample into a number, by any function of its cell and slot.

use worley_simd::prelude::*;

use crate::samples::{Samples, Source};
use crate::search::{NameFunction, Namer};
use crate::values::{Output, Value};
use crate::worley::Worley;

/// Few enough samples that their cells stay in the cache until they are named.
const PIECE: usize = 1 << 14;

impl Worley {
    /// Writes what `namer` calls each sample's nearest point, and `invalid` for an invalid sample.
    /// The samples have been checked against `out`, which is not empty.
    pub(super) fn name_owners(
        &self,
        samples: &Samples,
        namer: &mut NameFunction,
        invalid: u32,
        out: &mut [u32],
    ) {
        if !self.name_blocks(samples, Namer::Function(namer), out) {
            self.name_by_runs(samples, namer, invalid, out);
        }
    }

    /// Finds every sample's cell and slot, and names each run of samples that share them.
    fn name_by_runs(
        &self,
        samples: &Samples,
        namer: &mut NameFunction,
        invalid: u32,
        out: &mut [u32],
    ) {
        let (len, dimensions) = (out.len(), samples.dimensions);
        if len > PIECE {
            let (first, second, first_len) = samples.halves(len);
            self.name_by_runs(&first, namer, invalid, &mut out[..first_len]);
            return self.name_by_runs(&second, namer, invalid, &mut out[first_len..]);
        }
        // An invalid sample has cell 0 like many others, and only a distance tells it apart.
        let all_valid =
            matches!(&samples.source, Source::Grid(grid) if grid.is_in_range(dimensions));
        let mut distances = vec![0.0; if all_valid { 0 } else { len }];
        let mut cells = vec![0; dimensions * len];
        let mut outputs: Vec<_> =
            cells.chunks_mut(len).enumerate().map(|(axis, out)| Output::Cell(axis, out)).collect();
        outputs.push(Output::Slot(out));
        outputs.extend((!all_valid).then_some(Output::Value(Value::F1, &mut distances)));
        self.fill_checked(samples, len, &mut outputs);

        for run in dispatch!(self.level, simd => run_starts(simd, &cells, out)).windows(2) {
            let cell: [&[i32]; 4] = each!(|axis| &cells[axis.min(dimensions - 1) * len + run[0]..]);
            namer(&cell[..dimensions], &mut out[run[0]..][..1]);
            let name = out[run[0]];
            out[run[0]..run[1]].fill(name);
        }
        for (name, _) in out.iter_mut().zip(distances).filter(|(_, distance)| distance.is_nan()) {
            *name = invalid;
        }
    }
}

/// Where each run of samples with the same owner starts, and then where the last one ends.
#[inline(always)]
fn run_starts<S: Simd>(simd: S, cells: &[i32], slots: &[u32]) -> Vec<usize> {
    let (len, mut starts, mut at) = (slots.len(), vec![0], 1);
    while at + lanes::<S>() <= len {
        let mut change = load(simd, slots, at) ^ load(simd, slots, at - 1);
        for plane in cells.chunks_exact(len) {
            change |= (load(simd, plane, at) ^ load(simd, plane, at - 1)).cast_unsigned();
        }
        let mut changed = (!change.simd_eq(0)).to_bitmask();
        while changed != 0 {
            starts.push(at + changed.trailing_zeros() as usize);
            changed &= changed - 1;
        }
        at += lanes::<S>();
    }
    starts.extend(at..=len);
    starts
}
