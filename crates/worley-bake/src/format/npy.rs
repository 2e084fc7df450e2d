//! NumPy's format, version 1.0: a line of text, then the samples.

use std::io;

use super::pixels::{Pixel, Scalar};
use super::{Encoder, Piece, piece};
use crate::{Content, Planes, Region, Shape};

const MAGIC_AND_VERSION: &[u8] = b"\x93NUMPY\x01\x00";

pub(super) struct Npy(pub Shape);

impl Encoder for Npy {
    fn header(&self) -> io::Result<Vec<u8>> {
        let Shape { size, frames, content, .. } = &self.0;
        let channels = Some(content.channels()).filter(|&channels| channels > 1);
        let axes = frames.iter().chain(size.iter().rev()).chain(&channels);
        let shape: String = axes.map(|length| format!("{length}, ")).collect();
        let kind = if *content == Content::Id { "<u4" } else { "<f4" };
        let text = format!("{{'descr': '{kind}', 'fortran_order': False, 'shape': ({shape}), }}");

        // The samples start on a multiple of 64 bytes.
        let before = MAGIC_AND_VERSION.len() + 2;
        let width = (before + text.len() + 1).next_multiple_of(64) - before - 1;
        let line = format!("{text:width$}\n");
        Ok([MAGIC_AND_VERSION, &(line.len() as u16).to_le_bytes(), line.as_bytes()].concat())
    }

    fn encode(&self, _: &Region, planes: &Planes) -> Piece<'_> {
        let channels = self.0.content.channels();
        piece(Pixel { scalar: Scalar::Exact, channels, srgb: false }.pack(planes))
    }
}
