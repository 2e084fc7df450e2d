//! A recipe's images as textures, each uploaded once.

use std::sync::{Arc, Mutex, PoisonError};

use worley_recipe::{Image, ShaderImage};

use crate::Error;

/// How many textures are kept besides those of the latest fill.
const KEPT_TEXTURES: usize = 4;
const TEXEL_BYTES: usize = size_of::<[f32; 4]>();

/// The one that was used last comes last.
#[derive(Default)]
pub(crate) struct Textures(Mutex<Vec<Arc<Upload>>>);

struct Upload {
    image: Image,
    texture: wgpu::Texture,
    /// Bands of rows, top first. A caller may drop an encoder or submit it late, so every fill
    /// copies them until one is known to have run.
    pending: Mutex<Vec<wgpu::Buffer>>,
}

impl Textures {
    /// Refuses what the device could not bind.
    pub fn check(images: &[ShaderImage], limits: &wgpu::Limits) -> Result<(), Error> {
        let (most, side) =
            (limits.max_sampled_textures_per_shader_stage, limits.max_texture_dimension_2d);
        if images.len() > most as usize {
            return Err(Error::Device(format!("it reads at most {most} images at once")));
        }
        match images.iter().find(|it| it.image.width().max(it.image.height()) > side as usize) {
            Some(ShaderImage { param, .. }) => Err(Error::Device(format!(
                "its textures have at most {side} pixels on a side, and the image `{param}` has more"
            ))),
            None => Ok(()),
        }
    }

    /// A view of each image, which is filled by the time that the encoder's next command runs.
    pub fn views(
        &self,
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
        images: &[ShaderImage],
    ) -> Result<Vec<wgpu::TextureView>, Error> {
        let (mut kept, mut views) = (self.0.lock().unwrap_or_else(PoisonError::into_inner), vec![]);
        for ShaderImage { image, .. } in images {
            let upload = match kept.iter().position(|upload| upload.image.is_same(image)) {
                Some(index) => kept.remove(index),
                None => Arc::new(Upload::new(device, image)?),
            };
            upload.record(encoder);
            views.push(upload.texture.create_view(&Default::default()));
            kept.push(upload);
        }
        let spare = kept.len().saturating_sub(images.len() + KEPT_TEXTURES);
        kept.drain(..spare);
        Ok(views)
    }
}

/// The bytes from one row to the next, in a buffer.
fn pitch(image: &Image) -> usize {
    (image.width() * TEXEL_BYTES).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize)
}

fn extent(width: usize, height: usize) -> wgpu::Extent3d {
    wgpu::Extent3d { width: width as u32, height: height as u32, depth_or_array_layers: 1 }
}

impl Upload {
    fn new(device: &wgpu::Device, image: &Image) -> Result<Self, Error> {
        let texture = device.create_texture(&wgpu::TextureDescriptor {
            label: Some("worley"),
            size: extent(image.width(), image.height()),
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba32Float,
            usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
            view_formats: &[],
            texture_binding_view_dimension: None,
        });
        let rows = device.limits().max_buffer_size.min(64 << 20) as usize / pitch(image);
        let band = |texels: &[[f32; 4]]| {
            let mut bytes = Vec::new();
            for row in texels.chunks(image.width()) {
                bytes.extend_from_slice(bytemuck::cast_slice(row));
                bytes.resize(bytes.len().next_multiple_of(pitch(image)), 0);
            }
            crate::filler::buffer_of(device, &bytes, wgpu::BufferUsages::COPY_SRC)
        };
        let bands = image.texels().chunks(rows.max(1) * image.width()).map(band);
        Ok(Self {
            image: image.clone(),
            texture,
            pending: bands.collect::<Result<Vec<_>, _>>()?.into(),
        })
    }

    fn record(self: &Arc<Self>, encoder: &mut wgpu::CommandEncoder) {
        let (pitch, mut top) = (pitch(&self.image), 0);
        for buffer in &*self.pending.lock().unwrap_or_else(PoisonError::into_inner) {
            let rows = buffer.size() as usize / pitch;
            let bytes_per_row = Some(pitch as u32);
            let layout = wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() };
            let origin = wgpu::Origin3d { x: 0, y: top as u32, z: 0 };
            encoder.copy_buffer_to_texture(
                wgpu::TexelCopyBufferInfo { buffer, layout },
                wgpu::TexelCopyTextureInfo { origin, ..self.texture.as_image_copy() },
                extent(self.image.width(), rows),
            );
            top += rows;
        }
        let upload = Arc::downgrade(self);
        encoder.on_submitted_work_done(move || {
            if let Some(upload) = upload.upgrade() {
                upload.pending.lock().unwrap_or_else(PoisonError::into_inner).clear();
            }
        });
    }
}
