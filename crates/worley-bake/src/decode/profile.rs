//! Colour profiles. Phones save Display P3, and cameras Adobe RGB: read as sRGB, both look dull.

use image::{DynamicImage, ImageBuffer};
use moxcms::{ColorProfile, DataColorSpace, Layout, TransformOptions, curve_from_gamma};

/// How far a profile may stray from sRGB and still be taken for it: one level of 255.
const SAME_COLOR: u16 = 257;

/// The picture as 16-bit sRGB, with any colour beyond that gamut clipped. `None` if it is sRGB
/// already, or if its profile is of no use, which viewers take to mean the same.
pub(super) fn to_srgb(
    picture: &DynamicImage,
    icc: Option<&[u8]>,
    gamma: Option<f64>,
) -> Option<DynamicImage> {
    let profile = match icc {
        Some(icc) => ColorProfile::new_from_slice(icc).ok()?,
        // Programs write a gamma of 1/2.2 when they mean sRGB.
        None => with_gamma(gamma.filter(|gamma| *gamma > 0.0 && (gamma - 0.4545).abs() > 0.01)?),
    };
    let layout = match profile.color_space {
        DataColorSpace::Rgb => Layout::Rgba,
        DataColorSpace::Gray if !picture.color().has_color() => Layout::GrayAlpha,
        _ => return None,
    };
    let transform = profile
        .create_transform_16bit(
            layout,
            &ColorProfile::new_srgb(),
            Layout::Rgba,
            TransformOptions::default(),
        )
        .ok()?;
    let convert = |picture: &DynamicImage| {
        let numbers = match layout {
            Layout::Rgba => picture.to_rgba16().into_raw(),
            _ => picture.to_luma_alpha16().into_raw(),
        };
        let mut converted = ImageBuffer::new(picture.width(), picture.height());
        transform.transform(&numbers, &mut converted).ok()?;
        Some(DynamicImage::ImageRgba16(converted))
    };

    // The many profiles that only spell out sRGB must give the same numbers as none at all.
    let probe = ImageBuffer::from_fn(64, 1, |index, _| {
        let digits = if layout == Layout::Rgba { [1, 4, 16] } else { [1; 3] };
        image::Rgb(digits.map(|digit| [32, 96, 160, 224][(index / digit % 4) as usize]))
    });
    let probe = DynamicImage::ImageRgb8(probe);
    let (before, after) = (probe.to_rgba16(), convert(&probe)?.into_rgba16());
    let is_srgb = before.iter().zip(after.iter()).all(|(a, b)| a.abs_diff(*b) <= SAME_COLOR);
    if is_srgb { None } else { convert(picture) }
}

/// sRGB's primaries, with numbers that are linear light to this power.
fn with_gamma(gamma: f64) -> ColorProfile {
    let mut profile = ColorProfile::new_srgb();
    let curve = Some(curve_from_gamma(gamma.recip() as f32));
    (profile.red_trc, profile.green_trc, profile.blue_trc) = (curve.clone(), curve.clone(), curve);
    profile.cicp = None;
    profile
}
