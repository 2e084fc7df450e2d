//! Colours as people write them, and their conversion to linear light.

use crate::Error;
use std::fmt;
use std::str::FromStr;

/// An sRGB colour, written `#rrggbb` or `#rgb`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Color(pub [u8; 3]);

impl Color {
    /// Red, green and blue in linear light, with the same bits on every platform.
    pub fn linear(self) -> [f32; 3] {
        self.0.map(|channel| decode_srgb(f64::from(channel) / 255.0))
    }
}

/// An sRGB channel from 0 to 1 as linear light.
pub(crate) fn decode_srgb(encoded: f64) -> f32 {
    if encoded <= 0.04045 {
        return (encoded / 12.92) as f32;
    }
    // x^2.4 is x² times its fifth root. Newton's method finds the root, as platforms' `powf` differ.
    let base = (encoded + 0.055) / 1.055;
    let square = base * base;
    let root = (0..12).fold(1.0, |r: f64, _| (4.0 * r + square / (r * r * r * r)) / 5.0);
    (square * root) as f32
}

impl FromStr for Color {
    type Err = Error;

    /// The `#` may be left out, since shells and URLs give it a meaning.
    fn from_str(text: &str) -> Result<Self, Error> {
        let hex = text.strip_prefix('#').unwrap_or(text);
        let digits: Option<Vec<u8>> = hex.chars().map(|c| Some(c.to_digit(16)? as u8)).collect();
        match digits.as_deref() {
            Some(&[r, g, b]) => Ok(Self([r, g, b].map(|digit| digit * 17))),
            Some(d) if d.len() == 6 => Ok(Self([0, 2, 4].map(|i| d[i] * 16 + d[i + 1]))),
            _ => Err(Error::Value {
                name: "colour".to_owned(),
                problem: format!("must be like #86603c, not `{}`", text.escape_debug()),
            }),
        }
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [r, g, b] = self.0;
        write!(f, "#{r:02x}{g:02x}{b:02x}")
    }
}
