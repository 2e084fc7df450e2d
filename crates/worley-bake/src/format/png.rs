//! PNG and APNG.
//!
//! An ordinary encoder deflates on one thread, which takes twenty times as long as the noise.
//! Here each band is deflated by itself and ends on a byte boundary, so the bands joined together
//! are one valid zlib stream.

use std::io::{self, Write};
use std::sync::Mutex;

use zlib_rs::adler32::{adler32, adler32_combine};
use zlib_rs::crc32::crc32;
use zlib_rs::{Deflate, DeflateFlush, compress_bound};

use super::pixels::{Pixel, Scalar};
use super::{Encoder, Piece, huffman};
use crate::{Planes, Region, Shape};

const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
const ZLIB_HEADER: [u8; 2] = [0x78, 0x5e];
const DEFLATE_LEVEL: i32 = 2;
const FILTER_SUB: u8 = 1;
const FILTER_UP: u8 = 2;
const FILTER_AVERAGE: u8 = 3;

pub(super) struct Png {
    shape: Shape,
    bits: u8,
    pixel: Pixel,
    fps: u16,
    written: Mutex<Written>,
}

/// What a band needs to know of the bands before it.
#[derive(Default)]
struct Written {
    /// Of the present frame's rows.
    checksum: u32,
    /// APNG numbers its chunks.
    sequence: u32,
}

impl Written {
    fn next_number(&mut self) -> [u8; 4] {
        self.sequence += 1;
        (self.sequence - 1).to_be_bytes()
    }
}

impl Png {
    pub fn new(shape: Shape, bits: u8, fps: u16) -> Self {
        let scalar = if bits == 8 { Scalar::U8 } else { Scalar::U16Big };
        let pixel = Pixel::picture(shape.content, scalar);
        Self { shape, bits, pixel, fps, written: Mutex::default() }
    }

    fn size(&self) -> Vec<u8> {
        self.shape.size.iter().flat_map(|&side| (side as u32).to_be_bytes()).collect()
    }

    /// Each row as its difference from the row above, or for grain from the mean of that and the
    /// pixel to the left. A band's first row has none above to refer to.
    fn filter(&self, pixels: &[u8]) -> Vec<u8> {
        let (left, stride) = (self.pixel.bytes(), self.pixel.bytes() * self.shape.size[0]);
        let mut rows = Vec::with_capacity(pixels.len() + pixels.len() / stride);
        let difference = |(byte, other): (&u8, &u8)| byte.wrapping_sub(*other);
        rows.push(FILTER_SUB);
        rows.extend_from_slice(&pixels[..left]);
        rows.extend(pixels[left..stride].iter().zip(pixels).map(difference));
        for (row, above) in pixels[stride..].chunks(stride).zip(pixels.chunks(stride)) {
            if self.shape.is_grainy {
                rows.push(FILTER_AVERAGE);
                let less_mean = |((byte, above), left): ((&u8, &u8), &u8)| {
                    byte.wrapping_sub(above.midpoint(*left))
                };
                rows.extend(
                    row[..left].iter().zip(above).zip(std::iter::repeat(&0)).map(less_mean),
                );
                rows.extend(row[left..].iter().zip(&above[left..]).zip(row).map(less_mean));
            } else {
                rows.push(FILTER_UP);
                rows.extend(row.iter().zip(above).map(difference));
            }
        }
        rows
    }
}

impl Encoder for Png {
    fn header(&self) -> io::Result<Vec<u8>> {
        let color_type = match self.pixel.channels {
            1 => 0,
            3 => 2,
            _ => 6,
        };
        let mut out = SIGNATURE.to_vec();
        chunk(&mut out, b"IHDR", &[&self.size(), &[self.bits, color_type, 0, 0, 0]])?;
        if self.pixel.srgb {
            let perceptual = [0];
            chunk(&mut out, b"sRGB", &[&perceptual])?;
        }
        if let Some(frames) = self.shape.frames {
            let for_ever = [0; 4];
            chunk(&mut out, b"acTL", &[&(frames as u32).to_be_bytes(), &for_ever])?;
        }
        Ok(out)
    }

    fn encode(&self, &band: &Region, planes: &Planes) -> Piece<'_> {
        let is_first = band.start[1] == 0;
        let is_last = band.start[1] + band.size[1] == self.shape.size[1];
        let rows = self.filter(&self.pixel.pack(planes));
        let (checksum, length) = (adler32(1, &rows), rows.len() as u64);
        let deflate = if self.shape.is_grainy { huffman::deflate } else { deflate };
        let deflated = deflate(&rows, is_last);

        Box::new(move |out| {
            let mut written = self.written.lock().expect("pieces are written by one thread");
            if is_first && self.shape.frames.is_some() {
                let (offset, replace_the_frame) = ([0; 8], [0; 2]);
                let delay = [1, self.fps].map(u16::to_be_bytes).concat();
                let number = written.next_number();
                chunk(out, b"fcTL", &[&number, &self.size(), &offset, &delay, &replace_the_frame])?;
            }
            let so_far = if is_first { 1 } else { written.checksum };
            written.checksum = adler32_combine(so_far, checksum, length);
            let opening = if is_first { &ZLIB_HEADER[..] } else { &[] };
            let closing = if is_last { &written.checksum.to_be_bytes()[..] } else { &[] };
            if band.frame == 0 {
                chunk(out, b"IDAT", &[opening, &deflated, closing])
            } else {
                chunk(out, b"fdAT", &[&written.next_number(), opening, &deflated, closing])
            }
        })
    }

    fn trailer(&self) -> Vec<u8> {
        [&[0; 4][..], b"IEND", &crc32(0, b"IEND").to_be_bytes()].concat()
    }
}

fn deflate(rows: &[u8], is_last: bool) -> Vec<u8> {
    let flush = if is_last { DeflateFlush::Finish } else { DeflateFlush::SyncFlush };
    let mut deflater = Deflate::new(DEFLATE_LEVEL, false, 15);
    // The bound leaves out the empty block that a flush ends with.
    let mut out = vec![0; compress_bound(rows.len()) + 16];
    deflater.compress(rows, &mut out, flush).expect("the buffer holds the worst case");
    out.truncate(deflater.total_out() as usize);
    out
}

fn chunk(out: &mut dyn Write, kind: &[u8; 4], parts: &[&[u8]]) -> io::Result<()> {
    let length: usize = parts.iter().map(|part| part.len()).sum();
    let mut chunk = Vec::with_capacity(length + 12);
    chunk.extend((length as u32).to_be_bytes());
    chunk.extend(kind);
    parts.iter().for_each(|part| chunk.extend_from_slice(part));
    chunk.extend(crc32(0, &chunk[4..]).to_be_bytes());
    out.write_all(&chunk)
}
