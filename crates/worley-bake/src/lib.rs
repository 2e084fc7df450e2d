//! Bakes Worley noise and recipes into images, volumes, animations and materials.
//!
//! A [`Noise`] or a [`Render`] makes a [`Raster`], which streams to any writer in any [`Format`].
//! A [`Material`] streams several at once. The bytes are the same on any number of threads, and
//! nothing here opens a file, so all of it runs in a browser too. [`decode_image`] goes the other way,
//! from a picture's bytes to an image that a recipe can sample.
//!
//! ```
//! use worley::Settings;
//! use worley_bake::{Area, Cpu, Format, Noise, Work};
//!
//! let (worley, grid) = Area::default().grid(Settings::default(), &[256, 256])?;
//! let noise = Noise::new(worley, "f2-f1".parse()?);
//!
//! let (encoding, mut png) = (Format::Png.into(), Vec::new());
//! noise.on_grid(grid, encoding, &Cpu)?.write(encoding, &mut png, Work::default())?;
//! assert!(png.starts_with(b"\x89PNG"));
//! # Ok::<(), worley_bake::Error>(())
//! ```

mod area;
mod atlas;
mod decode;
mod density;
mod device;
mod error;
mod format;
mod framing;
mod label;
mod light;
mod material;
mod noise;
mod options;
mod pictures;
mod projection;
mod quantity;
mod raster;
mod recent;
mod region;
mod render;
mod repeat;
mod sheet;
mod size;
mod supersample;
mod surface;
mod survey;
mod view;
mod work;

pub use area::Area;
pub use decode::{MAX_IMAGE_BYTES, decode_image, set_image_file};
pub use density::{DensityMap, DensityRange};
pub use device::{Cpu, Device, Fill};
pub use error::Error;
pub use format::{Encoding, Format, exact_srgb};
pub use framing::{Edges, Framing};
pub use label::Reading;
pub use material::{Baked, Material, Target};
pub use noise::Noise;
pub use options::{OptionInfo, OptionKind, Options};
pub use projection::Projection;
pub use quantity::Quantity;
pub use raster::{Content, Planes, Raster, Shape};
pub use region::Region;
pub use render::Render;
pub use size::Size;
pub use work::Work;
