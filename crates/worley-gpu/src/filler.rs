use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use worley::Grid;
use worley_recipe::Part;

use crate::field::Source;
use crate::images::Textures;
use crate::kernel::Kernel;
use crate::piece::{MAX_SIDE, check_range, pieces, uniforms};
use crate::{Error, Field, Target};

/// How many pipelines are kept. An editor that parses a recipe on every key makes no end of them.
const KEPT_PIPELINES: usize = 64;

/// Records fills on your own device and encoder, and keeps the pipelines that they need.
///
/// A recipe's parameters, images, seed, phase and shape, and the numbers of a pattern, are bound:
/// changing them compiles nothing. `docs/gpu.md` lists what does.
pub struct Filler {
    device: wgpu::Device,
    /// The one that was used last comes last.
    pipelines: Mutex<Vec<(Kernel, wgpu::ComputePipeline)>>,
    compilations: AtomicUsize,
    textures: Textures,
}

impl Filler {
    /// The device needs compute shaders, and no optional feature.
    pub fn new(device: &wgpu::Device) -> Self {
        Self {
            device: device.clone(),
            pipelines: Mutex::default(),
            compilations: AtomicUsize::new(0),
            textures: Textures::default(),
        }
    }

    /// How many pipelines it has compiled so far.
    pub fn compilations(&self) -> usize {
        self.compilations.load(Ordering::Relaxed)
    }

    /// Records a compute pass that writes `field` at the samples of `grid` to `target`. Work past
    /// the device's limits is split.
    ///
    /// # Errors
    /// If the target cannot take the samples, the grid is out of range, the field has no such
    /// value or dimension, or an image is too large for the device. Nothing is recorded then.
    pub fn fill<'a>(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        field: &Field,
        grid: &Grid,
        target: impl Into<Target<'a>>,
    ) -> Result<(), Error> {
        let target = target.into();
        let kernel = Kernel::new(field, grid, &target)?;
        let (limits, images) = (self.device.limits(), kernel.shader.images());
        check_range(grid)?;
        Textures::check(&images, &limits)?;
        if grid.is_empty() {
            return Ok(());
        }
        let (plan, options) = (kernel.plan, self.uniform_buffer(&kernel.shader.uniforms())?);
        let pipeline = self.pipeline(kernel);
        let phase =
            if let Source::Recipe(recipe, _) = &field.source { recipe.phase() } else { 0.0 };

        let views = self.textures.views(&self.device, encoder, &images)?;
        let textures = views.iter().map(wgpu::BindingResource::TextureView);
        let textures = images.iter().map(|image| image.binding).zip(textures);
        let exported = [(0, options.as_entire_binding())].into_iter().chain(textures);

        let sample_bytes = 4 * field.channels() as u64;
        // Quads need 16 bytes, whatever the device would take.
        let alignment = u64::from(limits.min_storage_buffer_offset_alignment).max(16);
        let bindable = limits.max_storage_buffer_binding_size.min(1 << 31) - alignment;
        let max_side = MAX_SIDE.min(limits.max_compute_workgroups_per_dimension as usize);

        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
            label: Some("worley"),
            timestamp_writes: None,
        });
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &self.bind(&pipeline, 0, exported), &[]);
        for piece in pieces(grid, (bindable / sample_bytes) as usize, max_side) {
            let view;
            let (out, destination) = match target {
                Target::Buffer(slice) => {
                    let start = slice.offset() + piece.first as u64 * sample_bytes;
                    let lead = start % alignment;
                    let size = NonZero::new(lead + piece.samples() as u64 * sample_bytes);
                    let binding =
                        wgpu::BufferBinding { buffer: slice.buffer(), offset: start - lead, size };
                    (wgpu::BindingResource::Buffer(binding), [0, 0, 0, lead as u32 / 4])
                }
                Target::Texture(place) => {
                    let texel;
                    (view, texel) = texels(&place, &piece);
                    (wgpu::BindingResource::TextureView(&view), texel)
                }
            };
            let placement = self.uniform_buffer(&uniforms(&piece, grid, destination, phase))?;
            let own = [(0, placement.as_entire_binding()), (1, out)];
            pass.set_bind_group(1, &self.bind(&pipeline, 1, own), &[]);
            let [x, y, z] = plan.workgroups(piece.size);
            pass.dispatch_workgroups(x, y, z);
        }
        Ok(())
    }

    fn pipeline(&self, kernel: Kernel) -> wgpu::ComputePipeline {
        let mut pipelines = self.pipelines.lock().unwrap_or_else(PoisonError::into_inner);
        let pipeline = match pipelines.iter().rposition(|kept| kept.0.shares_code_with(&kernel)) {
            Some(index) => pipelines.remove(index).1,
            None => {
                self.compilations.fetch_add(1, Ordering::Relaxed);
                kernel.compile(&self.device)
            }
        };
        if pipelines.len() == KEPT_PIPELINES {
            pipelines.remove(0);
        }
        pipelines.push((kernel, pipeline.clone()));
        pipeline
    }

    fn bind<'a>(
        &self,
        pipeline: &wgpu::ComputePipeline,
        group: u32,
        resources: impl IntoIterator<Item = (u32, wgpu::BindingResource<'a>)>,
    ) -> wgpu::BindGroup {
        let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("worley"),
            layout: &pipeline.get_bind_group_layout(group),
            entries: &resources.into_iter().map(entry).collect::<Vec<_>>(),
        })
    }

    /// A buffer for each use, so that several fills can wait in one encoder.
    fn uniform_buffer(&self, rows: &[[u32; 4]]) -> Result<wgpu::Buffer, Error> {
        buffer_of(&self.device, bytemuck::cast_slice(rows), wgpu::BufferUsages::UNIFORM)
    }
}

pub(crate) fn buffer_of(
    device: &wgpu::Device,
    bytes: &[u8],
    usage: wgpu::BufferUsages,
) -> Result<wgpu::Buffer, Error> {
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("worley"),
        size: bytes.len() as u64,
        usage,
        mapped_at_creation: true,
    });
    let lost = |_| Error::Device("it is lost, or out of memory".into());
    buffer.get_mapped_range_mut(..).map_err(lost)?.copy_from_slice(bytes);
    buffer.unmap();
    Ok(buffer)
}

/// A view of the mip level and layer to write, and the piece's first texel in it.
fn texels(place: &wgpu::TexelCopyTextureInfo, piece: &Part) -> (wgpu::TextureView, [u32; 4]) {
    let is_volume = place.texture.dimension() == wgpu::TextureDimension::D3;
    let (wgpu::Origin3d { x, y, z }, start) = (place.origin, piece.start.map(|index| index as u32));
    let view = place.texture.create_view(&wgpu::TextureViewDescriptor {
        dimension: Some(if is_volume {
            wgpu::TextureViewDimension::D3
        } else {
            wgpu::TextureViewDimension::D2
        }),
        base_mip_level: place.mip_level,
        mip_level_count: Some(1),
        base_array_layer: if is_volume { 0 } else { z },
        array_layer_count: Some(1),
        ..Default::default()
    });
    (view, [x + start[0], y + start[1], z + start[2], 0])
}
