//! Pictures that a recipe samples.

use crate::{Color, Error};
use std::fmt;
use std::sync::{Arc, LazyLock};

/// The value of an image parameter: the very numbers that `sample` blends. Clones share them, and
/// so can threads.
///
/// ```
/// use worley_recipe::{Image, Recipe};
///
/// let mut recipe = Recipe::parse("param photo = image; out color = sample(photo, p)")?;
/// recipe.set_image("photo", Image::new(2, 1, 1, &[0.0, 1.0])?)?;
/// assert_eq!(recipe.image("photo")?.texels()[1], [1.0; 4]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq)]
pub struct Image {
    width: usize,
    height: usize,
    texels: Arc<Vec<[f32; 4]>>,
}

impl Image {
    /// The most pixels along one side.
    pub const MAX_SIDE: usize = 16_384;
    /// The most pixels in all. Each takes 16 bytes.
    pub const MAX_PIXELS: usize = 1 << 26;

    /// An image from rows, top first, of interleaved channels: grey, grey and alpha, RGB or RGBA.
    /// Colours are in linear light, and not multiplied by alpha. Every number must be finite.
    pub fn new(
        width: usize,
        height: usize,
        channels: usize,
        numbers: &[f32],
    ) -> Result<Self, Error> {
        Self::from_channels(width, height, channels, numbers, |number| number, |alpha| alpha)
    }

    /// Like [`new`](Self::new), from bytes. Colours are sRGB, and become linear light. With `data`,
    /// every byte is only divided by 255, as alpha always is.
    pub fn from_u8(
        width: usize,
        height: usize,
        channels: usize,
        bytes: &[u8],
        data: bool,
    ) -> Result<Self, Error> {
        Self::from_integers(width, height, channels, bytes, u8::MAX.into(), data)
    }

    /// Like [`from_u8`](Self::from_u8), with 16 bits for each channel.
    pub fn from_u16(
        width: usize,
        height: usize,
        channels: usize,
        numbers: &[u16],
        data: bool,
    ) -> Result<Self, Error> {
        Self::from_integers(width, height, channels, numbers, u16::MAX, data)
    }

    fn from_integers<T: Copy + Into<u16>>(
        width: usize,
        height: usize,
        channels: usize,
        numbers: &[T],
        greatest: u16,
        data: bool,
    ) -> Result<Self, Error> {
        let fraction = |number: u16| f64::from(number) / f64::from(greatest);
        let decode = if data { |raw| raw as f32 } else { crate::color::decode_srgb };
        let table: Vec<f32> = (0..=greatest).map(|number| decode(fraction(number))).collect();
        let color = |number: T| table[usize::from(number.into())];
        let alpha = |number: T| fraction(number.into()) as f32;
        Self::from_channels(width, height, channels, numbers, color, alpha)
    }

    fn from_channels<T: Copy>(
        width: usize,
        height: usize,
        channels: usize,
        numbers: &[T],
        color: impl Fn(T) -> f32,
        alpha: impl Fn(T) -> f32,
    ) -> Result<Self, Error> {
        Self::check_size(width, height)?;
        if !(1..=4).contains(&channels) {
            return Err(Error::Shape(format!("an image has 1 to 4 channels, not {channels}")));
        }
        if numbers.len() != width * height * channels {
            return Err(Error::Shape(format!(
                "an image of {width}x{height} with {channels} channels has {} numbers, not {}",
                width * height * channels,
                numbers.len()
            )));
        }
        let mut texels = Vec::new();
        texels.try_reserve_exact(width * height).map_err(|_| {
            Error::Shape(format!("an image of {width}x{height} does not fit in memory"))
        })?;
        texels.extend(numbers.chunks_exact(channels).map(|pixel| {
            let [red, green, blue] = match *pixel {
                [red, green, blue, ..] => [red, green, blue].map(&color),
                _ => [color(pixel[0]); 3],
            };
            let has_alpha = channels.is_multiple_of(2);
            [red, green, blue, if has_alpha { alpha(pixel[channels - 1]) } else { 1.0 }]
        }));
        if let Some(at) = texels.iter().position(|texel| !texel.iter().all(|n| n.is_finite())) {
            let (x, y) = (at % width, at / width);
            return Err(Error::Shape(format!("the pixel at x {x}, y {y} is infinite or NaN")));
        }
        Ok(Self { width, height, texels: Arc::new(texels) })
    }

    /// Refuses a size past the limits, so that a decoder can ask before it starts.
    pub fn check_size(width: usize, height: usize) -> Result<(), Error> {
        let sides = 1..=Self::MAX_SIDE;
        if sides.contains(&width) && sides.contains(&height) && width * height <= Self::MAX_PIXELS {
            return Ok(());
        }
        Err(Error::Shape(format!(
            "an image has 1 to {} pixels a side and at most {} in all, but this is {width}x{height}",
            Self::MAX_SIDE,
            Self::MAX_PIXELS
        )))
    }

    /// The small picture that an unset parameter holds: a sun over hills.
    pub fn placeholder() -> Self {
        static PLACEHOLDER: LazyLock<Image> = LazyLock::new(|| {
            let pixels = (0..64).flat_map(|y| (0..64).map(move |x| landscape(x, y)));
            let bytes: Vec<u8> = pixels.flat_map(|color| color.0).collect();
            Image::from_u8(64, 64, 3, &bytes, false).expect("the size is within the limits")
        });
        PLACEHOLDER.clone()
    }

    /// The pixels in a row.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The rows.
    pub fn height(&self) -> usize {
        self.height
    }

    /// Red, green, blue and alpha of each pixel, with x fastest and the top row first.
    pub fn texels(&self) -> &[[f32; 4]] {
        &self.texels
    }

    /// Whether one is a clone of the other. Unlike `==`, it reads no pixels, so it suits a cache.
    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.texels, &other.texels)
    }
}

/// One pixel of the placeholder. Whole numbers keep it the same on every platform.
fn landscape(x: i32, y: i32) -> Color {
    let blend = |from: [i32; 3], to: [i32; 3], step: i32, steps: i32| {
        let step = step.clamp(0, steps);
        Color([0, 1, 2].map(|i| (from[i] + (to[i] - from[i]) * step / steps) as u8))
    };
    // A parabola that peaks at this column and repeats with the picture.
    let hill = |peak: i32, width: i32| ((x - peak + 32).rem_euclid(64) - 32).pow(2) / width;
    if y >= 46 + hill(50, 90) {
        blend([74, 140, 62], [24, 72, 48], y - 46, 17)
    } else if y >= 33 + hill(16, 60) {
        blend([104, 84, 148], [52, 60, 104], y - 33, 20)
    } else if (x - 43).pow(2) + (y - 22).pow(2) <= 90 {
        blend([255, 240, 150], [255, 176, 60], y - 13, 18)
    } else if y < 24 {
        blend([40, 96, 184], [150, 180, 220], y, 24)
    } else {
        blend([150, 180, 220], [250, 140, 100], y - 24, 20)
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Image({}x{})", self.width, self.height)
    }
}
