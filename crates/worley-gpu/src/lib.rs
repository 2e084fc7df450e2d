//! Fills wgpu buffers and textures with cellular noise or a recipe: the same points and ids as on
//! the CPU, and distances within 1e-4 of its own.
//!
//! In one call, on a device of its own:
//!
//! ```
//! use worley::{Grid, Value, Worley};
//! use worley_gpu::Field;
//!
//! let grid = Grid::new([256, 256], 1.0 / 32.0);
//! let distances = worley_gpu::read(&Field::noise(&Worley::new(42), Value::F1), &grid)?;
//! assert!((distances[0] - Worley::new(42).f1([1.0 / 64.0, 1.0 / 64.0])).abs() < 1e-4);
//! # Ok::<(), worley_gpu::Error>(())
//! ```
//!
//! In a renderer, with nothing read back:
//!
//! ```
//! use worley_gpu::{Field, Filler, wgpu};
//! use worley_recipe::{Recipe, tile};
//! # let gpu = worley_gpu::Gpu::new()?;
//! # let (device, queue) = (gpu.device(), gpu.queue());
//! # let texture = device.create_texture(&wgpu::TextureDescriptor {
//! #     label: None,
//! #     size: wgpu::Extent3d { width: 64, height: 64, depth_or_array_layers: 1 },
//! #     mip_level_count: 1,
//! #     sample_count: 1,
//! #     dimension: wgpu::TextureDimension::D2,
//! #     format: wgpu::TextureFormat::Rgba16Float,
//! #     usage: wgpu::TextureUsages::STORAGE_BINDING,
//! #     view_formats: &[],
//! #     texture_binding_view_dimension: None,
//! # });
//!
//! let (filler, mud) = (Filler::new(device), Recipe::look("mud")?);
//! for seed in 0..3 {
//!     // Only the first frame compiles anything.
//!     let field = Field::recipe(&mud.clone().with_seed(seed), &["color", "height"])?;
//!     let mut encoder = device.create_command_encoder(&Default::default());
//!     filler.fill(&mut encoder, &field, &tile(&[64, 64]), &texture)?;
//!     queue.submit([encoder.finish()]);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod field;
mod filler;
mod gpu;
mod images;
mod kernel;
mod piece;
mod plan;
mod target;

pub use error::Error;
pub use field::Field;
pub use filler::Filler;
pub use gpu::{Gpu, read};
pub use target::Target;
pub use wgpu;
