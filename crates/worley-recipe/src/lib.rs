//! Recipes: short texts that turn cellular noise into tileable materials.
//!
//! ```
//! use worley_recipe::Recipe;
//!
//! let mut recipe = Recipe::parse("
//!     param stones = 6 in 2..20  // Stones across the tile
//!     c = cells(p, count: stones)
//!     out height = smoothstep(0, 0.2, c.round)
//!     out color  = ramp(random(c.id), #6b6259, #a59c8e) * height
//! ")?;
//! recipe.set("stones", "8")?;
//!
//! // One output of a whole tile, as linear RGB.
//! let color = recipe.render("color", &[128, 128])?;
//! assert_eq!(color.len(), 128 * 128 * 3);
//!
//! // The same look in 3D, at any points.
//! let sampler = recipe.with_seed(7).sampler(&["height"], 3)?;
//! let mut heights = [0.0; 2];
//! sampler.fill_points(&[[0.1, 0.2, 0.3], [0.5, 0.5, 0.5]], &mut [&mut heights])?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Recipe::look`] opens one of the built-in [`LOOKS`]. The crate's readme describes the
//! language.
//!
//! Inside, `sources` gathers the files that a text names, and `syntax` parses them. `check` expands
//! functions and looks into one typed `program`, which is lowered to the one `form` that back ends
//! consume: `cpu` compiles it to a flat tape, and `shader` prints it in five languages.

mod check;
mod color;
mod cpu;
mod error;
mod form;
mod grid;
mod image;
mod limits;
mod looks;
mod op;
mod param;
mod program;
mod recipe;
mod shader;
mod sources;
mod syntax;
mod vocabulary;

pub use color::Color;
pub use cpu::{Pixel, PixelSampler, Sampler};
pub use error::{Error, SourceError};
pub use grid::{Part, Parts, tile, try_tile};
pub use image::Image;
pub use limits::MAX_SOURCE_BYTES;
pub use looks::{HELPERS, LOOKS, Look};
pub use op::Function;
pub use param::{Param, ParamKind, ParamValue};
pub use program::{Output, Type};
pub use recipe::Recipe;
#[doc(hidden)]
pub use shader::Tile;
pub use shader::{Language, Shader, ShaderImage};
pub use vocabulary::{Word, WordKind, functions, vocabulary};
pub use worley::{Grid, Level};

/// Runs the examples of the language's reference, which is this crate's readme.
#[cfg(doctest)]
#[doc = include_str!(concat!("../", env!("CARGO_PKG_README")))]
struct Reference;
