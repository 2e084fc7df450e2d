//! A heightmap as terrain tools read it: 16-bit little-endian samples, and nothing else.

use std::io;

use super::pixels::{Pixel, Scalar};
use super::{Encoder, Piece, piece};
use crate::{Content, Error, Planes, Region};

pub(super) struct Raw;

impl Raw {
    pub fn new(content: Content) -> Result<Self, Error> {
        let problem = "a .raw or .r16 holds one value from 0 to 1, such as the output `height`";
        if content == Content::Data(1) { Ok(Self) } else { Err(Error::option("out", problem)) }
    }
}

impl Encoder for Raw {
    fn header(&self) -> io::Result<Vec<u8>> {
        Ok(Vec::new())
    }

    fn encode(&self, _: &Region, planes: &Planes) -> Piece<'_> {
        piece(Pixel { scalar: Scalar::U16Little, channels: 1, srgb: false }.pack(planes))
    }
}
