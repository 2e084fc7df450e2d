//! Picture files as the values of image parameters.

mod exr;
mod fringe;
mod profile;

use std::fmt::Display;
use std::io::Cursor;

use image::codecs::{jpeg::JpegDecoder, png::PngDecoder};
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageFormat, Limits};
use worley_recipe::{Image, ParamKind, ParamValue, Recipe};

use crate::Error;

/// The longest picture file worth reading: the largest image as uncompressed floats, and a little.
pub const MAX_IMAGE_BYTES: u64 = 17 * Image::MAX_PIXELS as u64;

/// Reads a PNG, a JPEG or an EXR, whatever its name, and turns it as its EXIF data says.
///
/// Colours become linear light with sRGB's primaries. A PNG or JPEG is sRGB unless its colour profile
/// or gamma says otherwise, and an EXR is linear already. With `data`, the file's numbers are kept:
/// integers are only scaled to 0..1. An animation gives its first frame.
///
/// Unless it is data, a clear black pixel beside visible ones takes their colour, and stays clear.
///
/// # Errors
/// If the file is damaged, of another kind, or past [the limits](Image::check_size). The size is
/// checked before any pixel is decoded.
pub fn decode_image(bytes: &[u8], data: bool) -> Result<Image, Error> {
    let image = decode(bytes, data)?;
    if data { Ok(image) } else { fringe::fill_clear_pixels(image).map_err(refused) }
}

fn decode(bytes: &[u8], data: bool) -> Result<Image, Error> {
    match image::guess_format(bytes) {
        Ok(ImageFormat::Png) => {
            // This bounds what compressed metadata may grow to.
            let mut limits = Limits::default();
            limits.max_alloc = Some(MAX_IMAGE_BYTES);
            let decoder = PngDecoder::with_limits(Cursor::new(bytes), limits).map_err(damaged)?;
            // `PngDecoder::gamma_value` reads a field that decoding never fills.
            let header = png::Decoder::new(Cursor::new(bytes)).read_info().ok();
            let gamma = header.and_then(|png| png.info().gamma()).map(|g| g.into_value().into());
            from_integers(decoder, gamma, data)
        }
        Ok(ImageFormat::Jpeg) => {
            let decoder = JpegDecoder::new(Cursor::new(bytes)).map_err(damaged)?;
            if is_cut_short(bytes) {
                return Err(damaged("it ends before its last pixel"));
            }
            from_integers(decoder, None, data)
        }
        Ok(ImageFormat::OpenExr) => exr::decode(bytes, data),
        other => {
            let found = match other {
                Ok(format) => format!("this is {format:?}"),
                Err(_) if bytes.is_empty() => "the file is empty".to_owned(),
                Err(_) => "this is none of them".to_owned(),
            };
            Err(Error::Image(format!("an image must be PNG, JPEG or EXR, and {found}")))
        }
    }
}

/// Decodes a picture file as the recipe's parameter `name` asks, as colours or as data, and sets it.
///
/// ```
/// use worley_bake::{Cpu, Format, Render, Work, set_image_file};
/// use worley_recipe::Recipe;
///
/// let mut png = Vec::new();
/// let mud = Render { size: "32".parse()?, ..Render::new(Recipe::look("mud")?) };
/// mud.raster(&Cpu)?.write(Format::Png.into(), &mut png, Work::default())?;
///
/// let mut glass = Recipe::parse("param photo = image; out color = sample(photo, p)")?;
/// set_image_file(&mut glass, "photo", &png)?;
/// assert_eq!(glass.image("photo")?.width(), 32);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// As for [`decode_image`], or if the recipe has no such image.
pub fn set_image_file(recipe: &mut Recipe, name: &str, bytes: &[u8]) -> Result<(), Error> {
    recipe.set_value(name, ParamValue::Image)?;
    let data = recipe.param(name)?.kind == ParamKind::Image { data: true };
    Ok(recipe.set_image(name, decode_image(bytes, data)?)?)
}

fn damaged(problem: impl Display) -> Error {
    Error::Image(format!("the picture is damaged, or of a rare kind: {problem}"))
}

fn refused(error: worley_recipe::Error) -> Error {
    Error::Image(error.to_string())
}

fn from_integers(
    mut decoder: impl ImageDecoder,
    gamma: Option<f64>,
    data: bool,
) -> Result<Image, Error> {
    let (width, height) = decoder.dimensions();
    Image::check_size(width as usize, height as usize).map_err(refused)?;
    // Viewers pass over metadata that they can't read.
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let icc = decoder.icc_profile().unwrap_or_default();
    let mut picture = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    picture.apply_orientation(orientation);
    if !data && let Some(converted) = profile::to_srgb(&picture, icc.as_deref(), gamma) {
        picture = converted;
    }
    let (width, height) = (picture.width() as usize, picture.height() as usize);
    let channels = picture.color().channel_count().into();
    match picture.as_flat_samples_u16() {
        Some(wide) => Image::from_u16(width, height, channels, wide.samples, data),
        None => Image::from_u8(width, height, channels, picture.as_bytes(), data),
    }
    .map_err(refused)
}

/// Whether a JPEG lacks its end marker. The decoder would make up the missing rows in silence.
fn is_cut_short(jpeg: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xda;
    const END_OF_IMAGE: [u8; 2] = [0xff, 0xd9];
    // The segments before the scan are skipped, as one may hold a thumbnail with an end of its own.
    let mut rest = &jpeg[2..];
    while let &[0xff, marker, high, low, ..] = rest
        && marker != START_OF_SCAN
    {
        let is_padding = marker == 0xff;
        let length = if is_padding { 1 } else { 2 + usize::from(u16::from_be_bytes([high, low])) };
        rest = rest.get(length..).unwrap_or_default();
    }
    !rest.array_windows().any(|pair| *pair == END_OF_IMAGE)
}
