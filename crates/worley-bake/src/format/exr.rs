//! OpenEXR scan lines. They are uncompressed, so the offset of every line is known before the
//! first is computed, and the file streams to a writer that can't seek.

use std::io;

use super::pixels::convert;
use super::{Encoder, Piece, piece};
use crate::supersample::number;
use crate::{Content, Planes, Region, Shape};

const MAGIC_AND_VERSION: [u8; 8] = [0x76, 0x2f, 0x31, 0x01, 2, 0, 0, 0];

pub(super) struct Exr(pub Shape);

impl Exr {
    /// The channels' names in the file's alphabetical order, which is the planes' order reversed.
    fn names(&self) -> &'static [u8] {
        match self.0.content.channels() {
            1 => b"Y",
            2 => b"GR",
            3 => b"BGR",
            _ => b"ABGR",
        }
    }

    fn line_bytes(&self) -> usize {
        4 * self.names().len() * self.0.size[0]
    }
}

impl Encoder for Exr {
    fn header(&self) -> io::Result<Vec<u8>> {
        let (width, height) = (self.0.size[0] as u32, self.0.size[1] as u32);
        let words = |words: &[u32]| convert(words, u32::to_le_bytes);
        let pixel_type = if self.0.content == Content::Id { 0 } else { 2 };
        let channel = |&name| [vec![name, 0], words(&[pixel_type, 0, 1, 1])].concat();
        let channels: Vec<u8> = self.names().iter().flat_map(channel).chain([0]).collect();
        let window = words(&[0, 0, width - 1, height - 1]);
        let one = 1_f32.to_le_bytes();
        let attributes: [(&str, &str, &[u8]); 8] = [
            ("channels", "chlist", &channels),
            ("compression", "compression", &[0]),
            ("dataWindow", "box2i", &window),
            ("displayWindow", "box2i", &window),
            ("lineOrder", "lineOrder", &[0]),
            ("pixelAspectRatio", "float", &one),
            ("screenWindowCenter", "v2f", &[0; 8]),
            ("screenWindowWidth", "float", &one),
        ];

        let mut out = MAGIC_AND_VERSION.to_vec();
        for (name, kind, value) in attributes {
            out.extend(format!("{name}\0{kind}\0").bytes());
            out.extend((value.len() as u32).to_le_bytes());
            out.extend(value);
        }
        out.push(0);
        let first_line = out.len() as u64 + 8 * u64::from(height);
        let stride = 8 + self.line_bytes() as u64;
        out.extend((0..height.into()).flat_map(|y: u64| (first_line + y * stride).to_le_bytes()));
        Ok(out)
    }

    fn encode(&self, band: &Region, planes: &Planes) -> Piece<'_> {
        let planes = match planes {
            Planes::Ids(ids) => vec![convert(ids, u32::to_le_bytes)],
            // The format's colours are multiplied by their alpha.
            Planes::Floats(planes) if self.0.content == Content::Color(4) => {
                let alpha = &planes[3];
                let multiplied = planes[..3].iter().rev().map(|plane| {
                    let pixels = plane.iter().zip(alpha);
                    pixels.flat_map(|(color, alpha)| number(color * alpha).to_le_bytes()).collect()
                });
                [convert(alpha, f32::to_le_bytes)].into_iter().chain(multiplied).collect()
            }
            Planes::Floats(planes) => {
                planes.iter().rev().map(|plane| convert(plane, f32::to_le_bytes)).collect()
            }
        };
        let stride = 4 * band.size[0];
        let mut out = Vec::with_capacity(band.size[1] * (8 + self.line_bytes()));
        for line in 0..band.size[1] {
            out.extend(((band.start[1] + line) as u32).to_le_bytes());
            out.extend((self.line_bytes() as u32).to_le_bytes());
            planes.iter().for_each(|plane| out.extend(&plane[line * stride..][..stride]));
        }
        piece(out)
    }
}
