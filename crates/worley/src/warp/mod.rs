//! Gradient noise, and the warp that moves samples along it.

mod blend;
mod displace;
mod gradient;
mod grid;
mod points;
mod ruler;
mod single;
mod slopes;
mod sum;

pub(crate) use displace::Warp;
pub use gradient::Gradient;
pub(crate) use sum::Waves;
