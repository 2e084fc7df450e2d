//! Worley cells as things: [`Outline`]s to cut, and looks on any [`Mesh`].
//!
//! ```
//! use worley::Settings;
//! use worley_bake::Work;
//! use worley_geometry::{Finish, Mesh, MeshFormat, Outline};
//! use worley_recipe::Recipe;
//!
//! // A panel 200 mm wide, with 2 mm between its holes.
//! let panel = Outline { gap: 2.0, round: 1.0, ..Outline::default() }.draw(Settings::default())?;
//! let mut svg = Vec::new();
//! panel.write_svg(&mut svg)?;
//!
//! // Dried mud on a triangle.
//! let (model, _notes) = Mesh::read(b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3", MeshFormat::Obj)?;
//! let finish = Finish { displace: Some("2%".parse()?), triangles: 5000, ..Finish::default() };
//! let (mud, _limited) = finish.apply(&Recipe::look("mud")?, &model, Work::default())?;
//! let mut glb = Vec::new();
//! mud.write(MeshFormat::Glb, &mut glb)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod mesh;
mod outline;

pub use error::Error;
pub use mesh::{Amount, Finish, Mesh, MeshError, MeshFormat};
pub use outline::{Drawing, Outline, Piece, parse_length};
