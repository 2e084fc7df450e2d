//! GIF, a whole frame at a time, each with its own palette.

use std::io;

use gif::{DisposalMethod, Frame, Repeat};

use super::pixels::{Pixel, Scalar};
use super::{Encoder, Piece};
use crate::{Content, Error, Planes, Region, Shape};

/// A frame is held whole, so this bounds the memory.
const MAX_SIDE: usize = 2048;
/// Browsers slow a faster GIF down to 10 frames a second.
const MAX_FPS: u16 = 50;
/// The palette is fitted to one pixel in so many.
const PALETTE_STRIDE: i32 = 10;
const TRAILER: u8 = b';';

pub(super) struct Gif {
    shape: Shape,
    fps: usize,
}

impl Gif {
    pub fn new(shape: Shape, fps: u16) -> Result<Self, Error> {
        if shape.size.iter().any(|&side| side > MAX_SIDE) {
            let problem = format!("a .gif is at most {MAX_SIDE} pixels a side: write .png");
            return Err(Error::option("size", problem));
        }
        if shape.content == Content::Data(4) {
            return Err(Error::option(
                "out",
                "a .gif has no room for a fourth channel: write .png",
            ));
        }
        if shape.frames.is_some() && fps > MAX_FPS {
            let problem = format!("a .gif has at most {MAX_FPS}, not {fps}: write .png for more");
            return Err(Error::option("fps", problem));
        }
        Ok(Self { shape, fps: fps.into() })
    }

    fn size(&self) -> [u16; 2] {
        [0, 1].map(|axis| self.shape.size[axis] as u16)
    }

    /// The header followed by `frame`. The library writes no frame without a header.
    fn header_and(&self, frame: Option<&Frame>) -> Result<Vec<u8>, gif::EncodingError> {
        let [width, height] = self.size();
        let mut encoder = gif::Encoder::new(Vec::new(), width, height, &[])?;
        encoder.set_repeat(Repeat::Infinite)?;
        if let Some(frame) = frame {
            encoder.write_frame(frame)?;
        }
        Ok(std::mem::take(encoder.get_mut()))
    }
}

impl Encoder for Gif {
    fn header(&self) -> io::Result<Vec<u8>> {
        self.header_and(None).map_err(io::Error::other)
    }

    fn encode(&self, band: &Region, planes: &Planes) -> Piece<'_> {
        let [width, height] = self.size();
        let pixel = Pixel::picture(self.shape.content, Scalar::U8);
        let mut pixels = pixel.pack(planes);
        let mut frame = match pixel.channels {
            1 => {
                let greys: Vec<u8> = (0..=255).flat_map(|grey| [grey; 3]).collect();
                Frame::from_palette_pixels(width, height, pixels, greys, None)
            }
            4 => {
                // One entry of the palette is clear, so all clear pixels must be alike.
                for pixel in pixels.as_chunks_mut::<4>().0 {
                    *pixel =
                        if pixel[3] < 128 { [0; 4] } else { [pixel[0], pixel[1], pixel[2], 255] };
                }
                Frame::from_rgba_speed(width, height, &mut pixels, PALETTE_STRIDE)
            }
            _ => Frame::from_rgb_speed(width, height, &pixels, PALETTE_STRIDE),
        };
        // Delays are whole hundredths of a second, so they vary to keep the rate.
        let start = |frame: usize| frame * 100 / self.fps;
        frame.delay = (start(band.frame + 1) - start(band.frame)) as u16;
        frame.dispose = DisposalMethod::Background;
        let bytes = self.header_and(Some(&frame)).map_err(io::Error::other);
        Box::new(move |out| out.write_all(&bytes?[self.header()?.len()..]))
    }

    fn trailer(&self) -> Vec<u8> {
        vec![TRAILER]
    }
}
