//! A pattern's options as shader text: literals, or reads from the array of uniforms.

use worley::constants::EMPTY_SHARE;
use worley::{Metric, Settings};

use super::code::float;

/// A number that a shader is given.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Scalar {
    Float(f32),
    Int(u32),
    Uint(u32),
}

impl Scalar {
    pub fn bits(self) -> u32 {
        match self {
            Self::Float(number) => number.to_bits(),
            Self::Int(number) | Self::Uint(number) => number,
        }
    }

    pub fn literal(self) -> String {
        match self {
            Self::Float(number) => float(number),
            Self::Int(number) => number.to_string(),
            Self::Uint(number) => format!("{number}u"),
        }
    }

    /// Reads a number of this type from the uniforms, where it is word number `index`.
    pub fn read(self, index: usize) -> String {
        let word = format!("worley_uniforms[{}].{}", index / 4, &"xyzw"[index % 4..][..1]);
        match self {
            Self::Float(_) => format!("from_bits(float, {word})"),
            Self::Int(_) => format!("int({word})"),
            Self::Uint(_) => word,
        }
    }
}

/// The scalar members of `WorleyOptions`, with the flag under which each exists.
pub(super) fn members(settings: &Settings) -> [(&'static str, &'static str, Scalar); 12] {
    use Scalar::{Float, Int, Uint};
    let exponent = if let Metric::Minkowski(exponent) = settings.metric { exponent } else { 2.0 };
    [
        ("points", "crowded", Int(settings.points)),
        ("empty_share", "poisson", Uint(EMPTY_SHARE[settings.points as usize - 1])),
        ("jitter", "jitter", Float(settings.jitter)),
        ("exponent", "minkowski", Float(exponent)),
        ("smoothness", "blends", Float(settings.smoothness)),
        ("phase", "animated", Float(settings.phase.unwrap_or(0.0))),
        ("octaves", "scaled", Int(settings.octaves)),
        ("lacunarity", "scaled", Float(settings.lacunarity)),
        ("gain", "scaled", Float(settings.gain)),
        ("warp", "warp", Float(settings.warp)),
        ("warp_frequency", "warp", Float(settings.warp_frequency)),
        ("warp_octaves", "warp", Int(settings.warp_octaves)),
    ]
}

/// Packs words four to a row.
pub(super) fn rows(words: impl IntoIterator<Item = u32>) -> Vec<[u32; 4]> {
    let words: Vec<u32> = words.into_iter().collect();
    words.chunks(4).map(|row| std::array::from_fn(|n| row.get(n).copied().unwrap_or(0))).collect()
}
