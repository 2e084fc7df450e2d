//! KTX2 and DDS: a header, then one level of uncompressed texels.

use std::io;

use ddsfile::{
    AlphaMode, Caps, Caps2, D3D10ResourceDimension, D3DFormat, DxgiFormat as Dxgi, PixelFormat,
    PixelFormatFlags,
};
use ktx2::Format as Vulkan;

use super::pixels::{Pixel, Scalar};
use super::{Encoder, Piece, piece};
use crate::{Content, Planes, Region, Shape};

pub(super) struct Texture {
    container: fn(&Texture) -> io::Result<Vec<u8>>,
    pixel: Pixel,
    is_id: bool,
    width: u32,
    height: u32,
    depth: Option<u32>,
    /// Six for a cube map, and otherwise one.
    faces: u32,
}

impl Texture {
    pub fn ktx2(shape: &Shape, bits: u8) -> Self {
        let scalar = match bits {
            8 => Scalar::U8,
            16 => Scalar::U16Little,
            _ => Scalar::Exact,
        };
        // GPUs have no formats of three channels, and sRGB only at 8 bits.
        let channels = shape.content.channels().next_power_of_two();
        let srgb = matches!(shape.content, Content::Color(_)) && scalar == Scalar::U8;
        let faces = if shape.is_cube { 6 } else { 1 };
        Self {
            container: Self::ktx2_header,
            pixel: Pixel { scalar, channels, srgb },
            is_id: shape.content == Content::Id,
            width: shape.size[0] as u32,
            height: shape.size[1] as u32 / faces,
            faces,
            depth: shape.size.get(2).map(|&depth| depth as u32),
        }
    }

    pub fn dds(shape: &Shape, bits: u8) -> Self {
        Self { container: Self::dds_header, ..Self::ktx2(shape, bits) }
    }

    fn formats(&self) -> (Vulkan, Dxgi) {
        match (self.pixel.scalar, self.pixel.channels) {
            _ if self.is_id => (Vulkan::R32_UINT, Dxgi::R32_UInt),
            _ if self.pixel.srgb => (Vulkan::R8G8B8A8_SRGB, Dxgi::R8G8B8A8_UNorm_sRGB),
            (Scalar::U8, 1) => (Vulkan::R8_UNORM, Dxgi::R8_UNorm),
            (Scalar::U8, 2) => (Vulkan::R8G8_UNORM, Dxgi::R8G8_UNorm),
            (Scalar::U8, _) => (Vulkan::R8G8B8A8_UNORM, Dxgi::R8G8B8A8_UNorm),
            (Scalar::Exact, 1) => (Vulkan::R32_SFLOAT, Dxgi::R32_Float),
            (Scalar::Exact, 2) => (Vulkan::R32G32_SFLOAT, Dxgi::R32G32_Float),
            (Scalar::Exact, _) => (Vulkan::R32G32B32A32_SFLOAT, Dxgi::R32G32B32A32_Float),
            (_, 1) => (Vulkan::R16_UNORM, Dxgi::R16_UNorm),
            (_, 2) => (Vulkan::R16G16_UNORM, Dxgi::R16G16_UNorm),
            (_, _) => (Vulkan::R16G16B16A16_UNORM, Dxgi::R16G16B16A16_UNorm),
        }
    }

    fn ktx2_header(&self) -> io::Result<Vec<u8>> {
        let format = self.formats().0;
        let (basic, type_size) = ktx2::dfd::Basic::from_format(format).map_err(io::Error::other)?;
        let block = ktx2::dfd::Block::Basic(basic).to_vec();
        let descriptor = [&(block.len() as u32 + 4).to_le_bytes()[..], &block].concat();
        let descriptor_start = ktx2::Header::LENGTH + ktx2::LevelIndex::LENGTH;
        let start =
            (descriptor_start + descriptor.len()).next_multiple_of(self.pixel.bytes().max(4));
        let sides = [self.width, self.height, self.depth.unwrap_or(1), self.faces];
        let length = sides.map(u64::from).iter().product::<u64>() * self.pixel.bytes() as u64;

        let header = ktx2::Header {
            format: Some(format),
            type_size,
            pixel_width: self.width,
            pixel_height: self.height,
            pixel_depth: self.depth.unwrap_or(0),
            layer_count: 0,
            face_count: self.faces,
            level_count: 1,
            supercompression_scheme: None,
            index: ktx2::Index {
                dfd_byte_offset: descriptor_start as u32,
                dfd_byte_length: descriptor.len() as u32,
                kvd_byte_offset: 0,
                kvd_byte_length: 0,
                sgd_byte_offset: 0,
                sgd_byte_length: 0,
            },
        };
        let level = ktx2::LevelIndex {
            byte_offset: start as u64,
            byte_length: length,
            uncompressed_byte_length: length,
        };
        let mut out = [&header.as_bytes()[..], &level.as_bytes(), &descriptor].concat();
        out.resize(start, 0);
        Ok(out)
    }

    fn dds_header(&self) -> io::Result<Vec<u8>> {
        let format = self.formats().1;
        // A DDS volume has more than one slice.
        let depth = self.depth.filter(|&depth| depth > 1);
        let is_cube = self.faces > 1;
        let (caps, dimension) = match depth {
            _ if is_cube => {
                (Some(Caps2::CUBEMAP | Caps2::CUBEMAP_ALLFACES), D3D10ResourceDimension::Texture2D)
            }
            Some(_) => (Some(Caps2::VOLUME), D3D10ResourceDimension::Texture3D),
            None => (None, D3D10ResourceDimension::Texture2D),
        };
        let mut header =
            ddsfile::Header::new_dxgi(self.height, self.width, depth, format, Some(1), None, caps)
                .map_err(io::Error::other)?;
        if is_cube {
            header.caps.insert(Caps::COMPLEX);
        }
        // Far more programs read one channel as the older header's "luminance".
        let grey = match format {
            Dxgi::R8_UNorm => Some(D3DFormat::L8),
            Dxgi::R16_UNorm => Some(D3DFormat::L16),
            _ => None,
        };
        // The library sets the RGB flag on both kinds, and readers then look for colour masks.
        header.spf = match grey {
            Some(grey) => PixelFormat { flags: PixelFormatFlags::LUMINANCE, ..grey.into() },
            None => {
                PixelFormat { flags: PixelFormatFlags::FOURCC, rgb_bit_count: None, ..header.spf }
            }
        };
        let mut out = b"DDS ".to_vec();
        header.write(&mut out).map_err(io::Error::other)?;
        if grey.is_none() {
            let extension =
                ddsfile::Header10::new(format, is_cube, dimension, 1, AlphaMode::Straight);
            extension.write(&mut out).map_err(io::Error::other)?;
        }
        Ok(out)
    }
}

impl Encoder for Texture {
    fn header(&self) -> io::Result<Vec<u8>> {
        (self.container)(self)
    }

    fn encode(&self, _: &Region, planes: &Planes) -> Piece<'_> {
        piece(self.pixel.pack(planes))
    }
}
