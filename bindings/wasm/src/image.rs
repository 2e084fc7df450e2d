//! The pictures that a recipe samples.

use wasm_bindgen::prelude::*;
use worley_bake::decode_image;
use worley_recipe::Image as Texels;

use crate::{Result, place};

/// `data` says that integers are not sRGB colours.
#[wasm_bindgen]
pub struct Image(pub(crate) Texels);

#[wasm_bindgen]
impl Image {
    pub fn decode(file: &[u8], data: bool) -> Result<Image> {
        Ok(Self(decode_image(file, data)?))
    }

    /// Refuses a size before JavaScript copies any pixel here.
    pub fn check_size(width: f64, height: f64) -> Result<()> {
        let sides = place::whole("width and height", &[width, height], 0.0, u32::MAX.into())?;
        Ok(Texels::check_size(sides[0] as usize, sides[1] as usize)?)
    }

    pub fn from_u8(
        width: usize,
        height: usize,
        channels: usize,
        numbers: &[u8],
        data: bool,
    ) -> Result<Image> {
        Ok(Self(Texels::from_u8(width, height, channels, numbers, data)?))
    }

    pub fn from_u16(
        width: usize,
        height: usize,
        channels: usize,
        numbers: &[u16],
        data: bool,
    ) -> Result<Image> {
        Ok(Self(Texels::from_u16(width, height, channels, numbers, data)?))
    }

    pub fn from_f32(
        width: usize,
        height: usize,
        channels: usize,
        numbers: &[f32],
    ) -> Result<Image> {
        Ok(Self(Texels::new(width, height, channels, numbers)?))
    }

    pub fn width(&self) -> usize {
        self.0.width()
    }

    pub fn height(&self) -> usize {
        self.0.height()
    }
}
