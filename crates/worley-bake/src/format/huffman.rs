//! Deflate (RFC 1951) for a PNG's filtered rows: a Huffman code fitted to each band, and runs of zeros.
//!
//! Grain hardly ever repeats itself. A general encoder spends most of its time searching for repeats,
//! and the short ones that it finds save little. This is several times as fast.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The bytes, the end of a block, and the lengths of runs.
const SYMBOLS: usize = 286;
const END_OF_BLOCK: usize = 256;
const SHORTEST_RUN: usize = 3;
const LONGEST_RUN: usize = 258;
/// Four codes of this length, and the bits left over from the last four, fit a `u64`.
const LONGEST_CODE: u32 = 14;
/// The order in which a header gives the lengths of the code that its code lengths are written in.
const HEADER_ORDER: [usize; 19] =
    [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15];

/// Some bits, the first lowest, and how many they are.
type Code = (u64, u32);

/// One block that ends on a byte boundary, so that another can follow unless it `is_last`.
pub(super) fn deflate(bytes: &[u8], is_last: bool) -> Vec<u8> {
    let spans = spans(bytes);
    let counts = counts(&spans);
    let codes = codes(&code_lengths(counts));
    // No byte takes more than two.
    let mut bits = Bits { out: vec![0; 2 * bytes.len() + SYMBOLS], ..Bits::default() };
    write_header(&mut bits, &codes);
    for (literals, zeros) in spans {
        let (fours, rest) = literals.as_chunks::<4>();
        for four in fours {
            bits.put(four.map(|byte| codes[usize::from(byte)]));
        }
        rest.iter().for_each(|&byte| bits.put([codes[usize::from(byte)]]));
        let one_byte_back = (0, 1);
        runs(zeros).for_each(|(symbol, extra)| bits.put([codes[symbol], extra, one_byte_back]));
    }
    // An empty stored block starts on the next whole byte.
    bits.put([codes[END_OF_BLOCK], (is_last.into(), 1), (0, 2)]);
    bits.put([(0, (8 - bits.waiting) % 8), (0, 16), (0xffff, 16)]);
    bits.out.truncate(bits.written);
    bits.out
}

/// Cuts `bytes` into spans: some to spell out, and then a number of zeros that repeat the last.
fn spans(bytes: &[u8]) -> Vec<(&[u8], usize)> {
    // Shorter runs gain little, as a zero's own code is short wherever they are common.
    const WORD: usize = 16;
    let (words, mut spans) = (bytes.as_chunks::<WORD>().0, Vec::new());
    let (mut done, mut next) = (0, 0);
    while let Some(skipped) = words[next..].iter().position(|word| *word == [0; WORD]) {
        let first = next + skipped;
        next = first + words[first..].iter().take_while(|word| **word == [0; WORD]).count();
        let is_zero = |byte: &&u8| **byte == 0;
        let start =
            first * WORD - bytes[done..first * WORD].iter().rev().take_while(is_zero).count();
        let end = next * WORD + bytes[next * WORD..].iter().take_while(is_zero).count();
        spans.push((&bytes[done..=start], end - start - 1));
        done = end;
    }
    spans.push((&bytes[done..], 0));
    spans
}

/// The symbol and the extra bits of each of the runs that make up so many zeros.
fn runs(mut zeros: usize) -> impl Iterator<Item = (usize, Code)> {
    std::iter::from_fn(move || {
        let length = match zeros {
            0 => return None,
            1..=LONGEST_RUN => zeros,
            _ => LONGEST_RUN.min(zeros - SHORTEST_RUN),
        };
        zeros -= length;
        let excess = length - SHORTEST_RUN;
        // Each four symbols after the first eight have one extra bit more.
        let extra = (excess | 4).ilog2() - 2;
        let symbol = END_OF_BLOCK + 1 + 4 * extra as usize + (excess >> extra);
        Some(match length {
            LONGEST_RUN => (SYMBOLS - 1, (0, 0)),
            _ => (symbol, (excess as u64 % (1 << extra), extra)),
        })
    })
}

fn counts(spans: &[(&[u8], usize)]) -> [u32; SYMBOLS] {
    // With one table, equal bytes in a row would each wait for the last one's count.
    let mut tables = [[0; SYMBOLS]; 4];
    tables[0][END_OF_BLOCK] = 1;
    for &(literals, zeros) in spans {
        let (fours, rest) = literals.as_chunks::<4>();
        for four in fours {
            tables.iter_mut().zip(four).for_each(|(table, &byte)| table[usize::from(byte)] += 1);
        }
        rest.iter().for_each(|&byte| tables[0][usize::from(byte)] += 1);
        runs(zeros).for_each(|(symbol, _)| tables[0][symbol] += 1);
    }
    std::array::from_fn(|symbol| tables.iter().map(|table| table[symbol]).sum())
}

/// Huffman's code lengths. While any is too long, the rarest symbols are counted as more common.
fn code_lengths(counts: [u32; SYMBOLS]) -> [u32; SYMBOLS] {
    let mut floor = counts.iter().sum::<u32>() >> LONGEST_CODE;
    loop {
        let used = (0..SYMBOLS).filter(|&symbol| counts[symbol] > 0);
        let mut trees: BinaryHeap<_> =
            used.map(|at| Reverse((counts[at].max(floor), at))).collect();
        let mut parents = vec![None; SYMBOLS];
        while let (Some(Reverse(a)), Some(Reverse(b))) = (trees.pop(), trees.pop()) {
            let joined = parents.len();
            parents.push(None);
            (parents[a.1], parents[b.1]) = (Some(joined), Some(joined));
            trees.push(Reverse((a.0 + b.0, joined)));
        }
        let depth =
            |symbol: usize| std::iter::successors(parents[symbol], |&up| parents[up]).count();
        let lengths = std::array::from_fn(|symbol| depth(symbol) as u32);
        if lengths.iter().all(|&length| length <= LONGEST_CODE) {
            return lengths;
        }
        floor = 2 * floor + 1;
    }
}

/// The codes that deflate assigns to these lengths: consecutive numbers, the shortest first.
fn codes(lengths: &[u32; SYMBOLS]) -> [Code; SYMBOLS] {
    let (mut codes, mut next) = ([(0, 0); SYMBOLS], 0);
    for length in 1..=LONGEST_CODE {
        for symbol in (0..SYMBOLS).filter(|&symbol| lengths[symbol] == length) {
            codes[symbol] = highest_first(next, length);
            next += 1;
        }
        next *= 2;
    }
    codes
}

fn highest_first(number: u64, length: u32) -> Code {
    (number.reverse_bits() >> (64 - length), length)
}

/// Opens a block with these `codes`, and two distances of a bit each. Only the first, 1, is used.
fn write_header(bits: &mut Bits, codes: &[Code; SYMBOLS]) {
    let (not_last, own_codes, distances) = ((0, 1), (2, 2), [1, 1]);
    let counts = [(SYMBOLS - 257, 5), (distances.len() - 1, 5), (HEADER_ORDER.len() - 4, 4)];
    bits.put([not_last, own_codes]);
    bits.put(counts.map(|(count, width)| (count as u64, width)));
    // Each length is simply written in four bits.
    HEADER_ORDER.iter().for_each(|&length| bits.put([(if length < 16 { 4 } else { 0 }, 3)]));
    for length in codes.iter().map(|code| code.1).chain(distances) {
        bits.put([highest_first(length.into(), 4)]);
    }
}

#[derive(Default)]
struct Bits {
    out: Vec<u8>,
    /// The bytes of `out` that are complete.
    written: usize,
    /// The bits of the next byte, and how many they are.
    next: u64,
    waiting: u32,
}

impl Bits {
    /// Appends codes of at most 56 bits in all.
    #[inline(always)]
    fn put<const N: usize>(&mut self, codes: [Code; N]) {
        let joined = |(bits, count): Code, code: Code| (bits | code.0 << count, count + code.1);
        let (bits, count) =
            joined((self.next, self.waiting), codes.into_iter().fold((0, 0), joined));
        self.out[self.written..][..8].copy_from_slice(&bits.to_le_bytes());
        self.written += count as usize / 8;
        (self.next, self.waiting) = (bits >> (count / 8 * 8), count % 8);
    }
}

#[cfg(test)]
mod tests {
    use zlib_rs::{Inflate, InflateFlush, Status};

    use super::*;

    #[test]
    fn zlib_reads_blocks_back() {
        let noise: Vec<u8> = (0..5000).map(|n| (256.0 * worley::random(1, n)) as u8).collect();
        // Counts that double make the deepest tree.
        let skewed = (0..18).flat_map(|byte| vec![byte + 1; 1 << byte]).collect();
        let runs = (0..800).flat_map(|length| [vec![0; length], vec![7]].concat()).collect();
        let blocks = [noise, skewed, runs, vec![0; 1000], vec![0], vec![9; 16]];

        let last = blocks.len() - 1;
        let stream: Vec<u8> = (0..=last).flat_map(|at| deflate(&blocks[at], at == last)).collect();
        let (mut inflate, mut out) = (Inflate::new(false, 15), vec![1; blocks.concat().len()]);
        let status = inflate.decompress(&stream, &mut out, InflateFlush::Finish).unwrap();
        assert_eq!((status, inflate.total_in()), (Status::StreamEnd, stream.len() as u64));
        assert!(out == blocks.concat());
        assert!(deflate(&[0; 100_000], true).len() < 300);
    }
}
