//! Planes of samples as interleaved bytes.

use std::sync::LazyLock;

use crate::{Content, Planes};

/// How one channel of one pixel is stored.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scalar {
    U8,
    U16Big,
    U16Little,
    /// A float or an id as it is, little-endian.
    Exact,
}

/// How a pixel is stored.
#[derive(Clone, Copy)]
pub(super) struct Pixel {
    pub scalar: Scalar,
    /// At least as many as there are planes. Extra colour channels are 0, and an extra alpha is 1.
    pub channels: usize,
    /// Whether the first three channels are sRGB-encoded.
    pub srgb: bool,
}

impl Pixel {
    /// A picture's pixel: grey, RGB or RGBA.
    pub fn picture(content: Content, scalar: Scalar) -> Self {
        let channels = match content {
            Content::Data(2) | Content::Id => 3,
            _ => content.channels(),
        };
        Self { scalar, channels, srgb: matches!(content, Content::Color(_)) }
    }

    pub fn bytes(self) -> usize {
        match self.scalar {
            Scalar::U8 => self.channels,
            Scalar::U16Big | Scalar::U16Little => 2 * self.channels,
            Scalar::Exact => 4 * self.channels,
        }
    }

    pub fn pack(self, planes: &Planes) -> Vec<u8> {
        match planes {
            Planes::Ids(ids) if self.scalar == Scalar::Exact => convert(ids, u32::to_le_bytes),
            Planes::Ids(ids) => convert(ids, id_color),
            Planes::Floats(planes) => match self.scalar {
                Scalar::U8 => self.interleave(planes, |v| [level(v, 255.0) as u8]),
                Scalar::U16Big => self.interleave(planes, |v| level(v, 65535.0).to_be_bytes()),
                Scalar::U16Little => self.interleave(planes, |v| level(v, 65535.0).to_le_bytes()),
                Scalar::Exact => self.interleave(planes, f32::to_le_bytes),
            },
        }
    }

    fn interleave<const N: usize>(
        self,
        planes: &[Vec<f32>],
        store: impl Fn(f32) -> [u8; N] + Copy,
    ) -> Vec<u8> {
        let curve = &*SRGB_CURVE;
        let channel = |index: usize| match planes.get(index) {
            Some(plane) if self.srgb && index < 3 && N == 1 => srgb_bytes(plane),
            Some(plane) if self.srgb && index < 3 => convert(plane, |v| store(to_srgb(curve, v))),
            Some(plane) => convert(plane, store),
            None => store(if index == 3 { 1.0 } else { 0.0 }).repeat(planes[0].len()),
        };
        match self.channels {
            1 => channel(0),
            2 => zip::<N, 2>(std::array::from_fn(channel)),
            3 => zip::<N, 3>(std::array::from_fn(channel)),
            _ => zip::<N, 4>(std::array::from_fn(channel)),
        }
    }
}

pub(super) fn convert<T: Copy, const N: usize>(
    plane: &[T],
    store: impl Fn(T) -> [u8; N],
) -> Vec<u8> {
    plane.iter().map(|&sample| store(sample)).collect::<Vec<_>>().into_flattened()
}

fn zip<const N: usize, const C: usize>(channels: [Vec<u8>; C]) -> Vec<u8> {
    let count = channels[0].len() / N;
    let channels = channels.each_ref().map(|bytes| &bytes.as_chunks::<N>().0[..count]);
    let pixels = (0..count).map(|index| -> [_; C] { std::array::from_fn(|c| channels[c][index]) });
    pixels.collect::<Vec<_>>().into_flattened().into_flattened()
}

/// `value` within 0..1, and 0 for NaN.
fn unit(value: f32) -> f32 {
    let value = if value > 0.0 { value } else { 0.0 };
    if value < 1.0 { value } else { 1.0 }
}

/// The nearest of the levels `0..=top`.
fn level(value: f32, top: f32) -> u16 {
    // Adding 2^23 rounds, and leaves the integer in the low bits. Unlike `as`, it vectorises.
    (unit(value) * top + 8_388_608.0).to_bits() as u16
}

/// A colour that tells ids apart, never so dark that borders vanish.
fn id_color(id: u32) -> [u8; 3] {
    // Hashed again, so that small consecutive numbers differ too.
    [0, 1, 2].map(|channel| (40.0 + 216.0 * worley::random(id, channel)) as u8)
}

const CURVE_STEPS: usize = 1024;

/// The sRGB curve over the square root of its input, where it is so nearly straight that
/// interpolating is right to a third of a 16-bit level.
static SRGB_CURVE: LazyLock<[f32; CURVE_STEPS + 2]> = LazyLock::new(|| {
    std::array::from_fn(|step| exact_srgb((step as f64 / CURVE_STEPS as f64).powi(2)) as f32)
});

const BYTE_STEPS: usize = 1 << 10;

/// For each step of the square root of a linear value: the sRGB byte of the step below, and the
/// least value of the byte after that. Two steps span less than a level, so no other byte is near.
static SRGB_BYTES: LazyLock<[(u8, f32); BYTE_STEPS]> = LazyLock::new(|| {
    let curve = &*SRGB_CURVE;
    let byte = |linear: f32| level(to_srgb(curve, linear), 255.0) as u8;
    let linear = |step: usize| (step as f32 / (BYTE_STEPS - 1) as f32).powi(2);
    std::array::from_fn(|step| {
        let [mut low, mut high] = [step.saturating_sub(1), step + 1].map(linear);
        let below = byte(low);
        if byte(high) == below {
            return (below, f32::INFINITY);
        }
        for _ in 0..f32::MANTISSA_DIGITS {
            let middle = low.midpoint(high);
            *(if byte(middle) == below { &mut low } else { &mut high }) = middle;
        }
        (below, high)
    })
});

fn srgb_bytes(plane: &[f32]) -> Vec<u8> {
    // By itself this loop vectorises, which it can't with a table's reads in it.
    let step = |&linear: &f32| level(unit(linear).sqrt(), (BYTE_STEPS - 1) as f32);
    let (steps, table): (Vec<u16>, _) = (plane.iter().map(step).collect(), &*SRGB_BYTES);
    let byte = |(&step, &linear): (&u16, &f32)| {
        let (below, next) = table[usize::from(step) % BYTE_STEPS];
        below + u8::from(linear > next)
    };
    steps.iter().zip(plane).map(byte).collect()
}

/// The sRGB encoding of a linear value from 0 to 1.
pub fn exact_srgb(linear: f64) -> f64 {
    if linear <= 0.003_130_8 { 12.92 * linear } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}

fn to_srgb(curve: &[f32; CURVE_STEPS + 2], linear: f32) -> f32 {
    let place = unit(linear).sqrt() * CURVE_STEPS as f32;
    let step = (place as u16 as usize).min(CURVE_STEPS);
    curve[step] + (curve[step + 1] - curve[step]) * (place - step as f32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_srgb_table_is_within_a_third_of_a_level() {
        for step in 0..=100_000 {
            let linear = (step as f32 / 1e5).powi(2);
            let error = f64::from(to_srgb(&SRGB_CURVE, linear)) - exact_srgb(linear.into());
            assert!(error.abs() * 65535.0 < 1.0 / 3.0, "{linear} is off by {error}");
        }
    }

    #[test]
    fn srgb_bytes_are_the_nearest() {
        let plane: Vec<f32> = (0..=100_000).map(|step| (step as f32 / 1e5).powi(2)).collect();
        for (&linear, byte) in plane.iter().zip(srgb_bytes(&plane)) {
            let error = f64::from(byte) - 255.0 * exact_srgb(linear.into());
            assert!(error.abs() < 0.502, "{linear} is off by {error}");
        }
        assert_eq!(srgb_bytes(&[f32::NAN, -1.0, 7.0, f32::INFINITY]), [0, 0, 255, 255]);
    }

    #[test]
    fn levels_round_and_clip() {
        let values = [f32::NAN, -1.0, 0.0019, 0.002, 0.999, 7.0, f32::INFINITY];
        assert_eq!(values.map(|v| level(v, 255.0)), [0, 0, 0, 1, 255, 255, 255]);
    }
}
