//! File formats, written band by band.
//!
//! Compressing costs far more than the noise does, so an encoder does its heavy work on whichever
//! thread computed the band, and leaves only the writing to be done in order.

mod exr;
mod gif;
mod huffman;
mod npy;
mod pixels;
mod png;
mod raw;
mod texture;

pub use pixels::exact_srgb;

use std::io::{self, Write};
use std::str::FromStr;

use crate::options::FPS;
use crate::region::Bands;
use crate::{Content, Error, Planes, Region, Shape, Work};

/// A kind of file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// 8 or 16 bits. An animation is an APNG, and a volume an atlas.
    Png,
    /// Uncompressed 32-bit floats, with colours multiplied by their alpha. A volume is an atlas.
    Exr,
    /// NumPy's array, in C order: `(frame, w, z, y, x, channel)`, less the axes that are absent.
    Npy,
    /// An uncompressed 2D, 3D or cube texture.
    Ktx2,
    /// An uncompressed 2D, 3D or cube texture.
    Dds,
    /// 256 colours a frame, and alpha is all or nothing. A volume is an atlas.
    Gif,
    /// One channel of 16 bits, little-endian, with no header: a terrain tool's .raw or .r16.
    Raw,
}

impl Format {
    const ALL: [Self; 7] =
        [Self::Png, Self::Exr, Self::Npy, Self::Ktx2, Self::Dds, Self::Gif, Self::Raw];

    /// The usual ending of a file's name, without the dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Png => "png",
            Self::Exr => "exr",
            Self::Npy => "npy",
            Self::Ktx2 => "ktx2",
            Self::Dds => "dds",
            Self::Gif => "gif",
            Self::Raw => "raw",
        }
    }

    /// Whether it has only two axes.
    pub(crate) fn is_flat(self) -> bool {
        matches!(self, Self::Png | Self::Exr | Self::Gif)
    }

    /// The bits per channel that it can hold. The first is the default.
    fn depths(self, content: Content) -> &'static [u8] {
        match (self, content) {
            (Self::Exr | Self::Npy, _) | (Self::Ktx2 | Self::Dds, Content::Id) => &[32],
            (Self::Raw, _) => &[16],
            (Self::Gif, _) | (Self::Png, Content::Id) => &[8],
            (Self::Png, Content::Data(1)) => &[16, 8],
            (Self::Png, _) => &[8, 16],
            (Self::Ktx2 | Self::Dds, _) => &[8, 16, 32],
        }
    }
}

/// Reads a file's extension, in either case.
impl FromStr for Format {
    type Err = Error;

    fn from_str(extension: &str) -> Result<Self, Error> {
        let extension = extension.to_ascii_lowercase();
        let extension = match extension.as_str() {
            "apng" => "png",
            "r16" => "raw",
            other => other,
        };
        let known = Self::ALL.into_iter().find(|format| format.extension() == extension);
        known.ok_or_else(|| {
            let endings = Self::ALL.map(Self::extension).join(", .");
            Error::option("out", format!("the name must end in one of .{endings}"))
        })
    }
}

/// A format and its options.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding {
    /// The kind of file.
    pub format: Format,
    /// Bits per channel: 8 or 16 for integers, 32 for floats. By default PNG has 16 for grey and
    /// otherwise 8, and KTX2 and DDS have 8.
    pub bits: Option<u8>,
    /// Frames per second of an APNG, or of a GIF, which has at most 50.
    pub fps: u16,
}

impl From<Format> for Encoding {
    fn from(format: Format) -> Self {
        Self { format, bits: None, fps: 25 }
    }
}

impl Encoding {
    /// Whether `content` is stored as it is, rather than clipped to 0..1 and rounded.
    pub(crate) fn is_exact(self, content: Content) -> bool {
        self.bits.unwrap_or(self.format.depths(content)[0]) == 32
    }

    fn encoder(self, shape: Shape) -> Result<Box<dyn Encoder>, Error> {
        let (format, name) = (self.format, self.format.extension());
        let depths = format.depths(shape.content);
        let bits = self.bits.unwrap_or(depths[0]);
        if !depths.contains(&bits) {
            let depths: Vec<String> = depths.iter().map(u8::to_string).collect();
            let problem = format!("must be {} for this .{name}, not {bits}", depths.join(" or "));
            return Err(Error::option("bits", problem));
        }
        FPS.check("fps", self.fps.into())?;
        if format != Format::Npy && !(2..=3).contains(&shape.size.len()) {
            let problem = format!(".{name} holds images and volumes: write these samples as .npy");
            return Err(Error::option("out", problem));
        }
        if shape.frames.is_some() && !matches!(format, Format::Png | Format::Gif | Format::Npy) {
            let problem = format!(".{name} holds one frame: number the files, as in a_###.{name}");
            return Err(Error::option("out", problem));
        }
        Ok(match format {
            Format::Png => Box::new(png::Png::new(shape, bits, self.fps)),
            Format::Exr => Box::new(exr::Exr(shape)),
            Format::Npy => Box::new(npy::Npy(shape)),
            Format::Ktx2 => Box::new(texture::Texture::ktx2(&shape, bits)),
            Format::Dds => Box::new(texture::Texture::dds(&shape, bits)),
            Format::Gif => Box::new(gif::Gif::new(shape, self.fps)?),
            Format::Raw => Box::new(raw::Raw::new(shape.content)?),
        })
    }
}

/// Writes one encoded band. Pieces are called in the order of their bands.
type Piece<'a> = Box<dyn FnOnce(&mut dyn Write) -> io::Result<()> + Send + 'a>;

fn piece(bytes: Vec<u8>) -> Piece<'static> {
    Box::new(move |out| out.write_all(&bytes))
}

trait Encoder: Sync {
    fn header(&self) -> io::Result<Vec<u8>>;

    fn encode(&self, band: &Region, planes: &Planes) -> Piece<'_>;

    fn trailer(&self) -> Vec<u8> {
        Vec::new()
    }
}

/// One of several files that are made from the same samples.
pub(crate) struct File<'a> {
    pub encoding: Encoding,
    pub content: Content,
    pub out: &'a mut dyn Write,
}

/// Streams `files`, all of `shape`'s size, from a `sampler` that gives the planes of each.
pub(crate) fn write(
    shape: &Shape,
    files: &mut [File],
    work: Work,
    sampler: impl Fn(&Region) -> Result<Vec<Planes>, Error> + Sync,
) -> Result<(), Error> {
    let encoders = files
        .iter()
        .map(|file| file.encoding.encoder(Shape { content: file.content, ..shape.clone() }))
        .collect::<Result<Vec<_>, _>>()?;
    let frames = shape.frames.unwrap_or(1);
    let needs_whole_frames = files.iter().any(|file| file.encoding.format == Format::Gif);
    let cut = if needs_whole_frames { Bands::whole_frames } else { Bands::new };
    let bands = cut(&shape.size, frames);
    // A sampler's scratch is many times its result, so even a whole frame is sampled in bands.
    let sampler = |region: &Region| -> Result<_, Error> {
        if !needs_whole_frames {
            return sampler(region);
        }
        let parts = Bands::new(&shape.size, 1);
        let part = |index| sampler(&Region { frame: region.frame, ..parts.get(index) });
        let mut whole = part(0)?;
        for index in 1..parts.count() {
            whole.iter_mut().zip(part(index)?).for_each(|(planes, more)| planes.append(more));
        }
        Ok(whole)
    };

    for (file, encoder) in files.iter_mut().zip(&encoders) {
        file.out.write_all(&encoder.header()?)?;
    }
    let encode = |index| -> Result<_, Error> {
        let band = bands.get(index);
        let planes = encoders.iter().zip(sampler(&band)?);
        Ok(planes.map(|(encoder, planes)| encoder.encode(&band, &planes)).collect::<Vec<_>>())
    };
    work.in_order(bands.count(), encode, |pieces| {
        Ok(pieces.into_iter().zip(&mut *files).try_for_each(|(piece, file)| piece(file.out))?)
    })?;
    for (file, encoder) in files.iter_mut().zip(&encoders) {
        file.out.write_all(&encoder.trailer())?;
        file.out.flush()?;
    }
    Ok(())
}
