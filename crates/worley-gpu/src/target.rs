use wgpu::{BufferUsages, TextureDimension, TextureFormat, TextureSampleType, TextureUsages};
use worley::Grid;

use crate::Error;
use crate::field::{Channel, Kind};

/// Where samples go. A `&Buffer`, a `BufferSlice`, a `&Texture` or a `TexelCopyTextureInfo`
/// converts into one.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Target<'a> {
    /// The start of part of a `STORAGE` buffer, with x fastest and channels interleaved.
    Buffer(wgpu::BufferSlice<'a>),
    /// A mip level of a 2D or 3D `STORAGE_BINDING` texture, from an origin on.
    ///
    /// Ids need `R32Uint`, and the rest a float or normalised format with enough channels. One
    /// channel gives grey, and alpha is 1 unless there are four. Colours are linear, but in
    /// `Rgba8Unorm` and `Bgra8Unorm` they are sRGB-encoded, to be sampled through an sRGB view.
    Texture(wgpu::TexelCopyTextureInfo<'a>),
}

/// How a kernel writes its results.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Store {
    Words,
    /// Four samples of a row at once, which takes rows that start on 16 bytes.
    Quads,
    Texels(TextureFormat, TextureDimension),
}

impl Target<'_> {
    /// Checks that the samples fit.
    pub(crate) fn store(&self, grid: &Grid, channels: &[Channel]) -> Result<Store, Error> {
        match self {
            Self::Buffer(slice) => buffer_store(slice, grid, channels.len()),
            Self::Texture(place) => texture_store(place, grid, channels),
        }
        .map_err(Error::Target)
    }
}

fn buffer_store(slice: &wgpu::BufferSlice, grid: &Grid, channels: usize) -> Result<Store, String> {
    let (room, needed) = (slice.size(), grid.len().saturating_mul(4 * channels) as u64);
    if !slice.buffer().usage().contains(BufferUsages::STORAGE) {
        Err("the buffer needs the usage STORAGE".into())
    } else if !slice.offset().is_multiple_of(4) {
        Err(format!("the buffer's offset must be a multiple of 4, not {}", slice.offset()))
    } else if room < needed {
        Err(format!("the buffer has room for {room} bytes, and the samples take {needed}"))
    } else if slice.offset().is_multiple_of(16) && grid.size()[0].is_multiple_of(4) {
        Ok(Store::Quads)
    } else {
        Ok(Store::Words)
    }
}

fn texture_store(
    place: &wgpu::TexelCopyTextureInfo,
    grid: &Grid,
    channels: &[Channel],
) -> Result<Store, String> {
    let (texture, wgpu::Origin3d { x, y, z }) = (place.texture, place.origin);
    let (format, dimension) = (texture.format(), texture.dimension());
    if !texture.usage().contains(TextureUsages::STORAGE_BINDING)
        || dimension == TextureDimension::D1
    {
        return Err("the texture must be 2D or 3D, with the usage STORAGE_BINDING".into());
    }
    if place.mip_level >= texture.mip_level_count() {
        return Err(format!("the texture has no mip level {}", place.mip_level));
    }
    let is_float = matches!(format.sample_type(None, None), Some(TextureSampleType::Float { .. }));
    if channels[0].kind == Kind::Id {
        if format != TextureFormat::R32Uint {
            return Err(format!("ids need the format R32Uint, not {format:?}"));
        }
    } else if !is_float || usize::from(format.components()) < channels.len() {
        return Err(format!("the format {format:?} cannot hold {} floats", channels.len()));
    }
    let size = texture.size().mip_level_size(place.mip_level, dimension);
    let layers = size.depth_or_array_layers.saturating_sub(z);
    let depth = if dimension == TextureDimension::D3 { layers } else { layers.min(1) };
    let room = [size.width.saturating_sub(x), size.height.saturating_sub(y), depth, 1];
    if crate::piece::sides(grid).iter().zip(room).any(|(&side, room)| side > room as usize) {
        return Err(format!(
            "the texture has room for {:?} samples, not {:?}",
            &room[..3],
            grid.size()
        ));
    }
    Ok(Store::Texels(format, dimension))
}

impl<'a> From<wgpu::BufferSlice<'a>> for Target<'a> {
    fn from(slice: wgpu::BufferSlice<'a>) -> Self {
        Self::Buffer(slice)
    }
}

impl<'a> From<&'a wgpu::Buffer> for Target<'a> {
    fn from(buffer: &'a wgpu::Buffer) -> Self {
        Self::Buffer(buffer.slice(..))
    }
}

impl<'a> From<wgpu::TexelCopyTextureInfo<'a>> for Target<'a> {
    fn from(place: wgpu::TexelCopyTextureInfo<'a>) -> Self {
        Self::Texture(place)
    }
}

impl<'a> From<&'a wgpu::Texture> for Target<'a> {
    fn from(texture: &'a wgpu::Texture) -> Self {
        Self::Texture(texture.as_image_copy())
    }
}
