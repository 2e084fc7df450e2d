//! Pictures of a sphere. Directions have x to the right, y up and z towards the viewer.

use std::f64::consts::{PI, TAU};
use std::str::FromStr;

use crate::Error;

/// What a picture shows of a recipe.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Projection {
    /// The plane, or a box for a volume.
    #[default]
    Flat,
    /// The sphere that fills a tile, by longitude and latitude. The middle of the picture faces +z.
    Equirect,
    /// That sphere as the faces of a cube map: +x, −x, +y, −y, +z and −z.
    Cube,
}

pub(crate) type Direction = [f32; 3];

impl Projection {
    /// The names that `parse` takes.
    pub const NAMES: [&str; 3] = ["flat", "equirect", "cube"];
    const ALL: [Self; 3] = [Self::Flat, Self::Equirect, Self::Cube];
}

impl FromStr for Projection {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let index = Self::NAMES.iter().position(|name| name.eq_ignore_ascii_case(text));
        let problem = || format!("must be one of {}, not {text:?}", Self::NAMES.join(", "));
        index.map(|index| Self::ALL[index]).ok_or_else(|| Error::option("projection", problem()))
    }
}

/// One rectangle's way onto the sphere.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Chart {
    Equirect,
    /// One face of a cube map.
    Face(usize),
}

impl Chart {
    /// The unit vector at a place that runs from 0 to 1, rightwards and downwards. Beyond that it goes
    /// on smoothly, over a pole or onto the next face, so that every pixel has true neighbours.
    pub fn direction(self, [across, down]: [f64; 2]) -> Direction {
        let Self::Face(face) = self else {
            // Unlike the platform's, these give the same bits everywhere.
            let (east, front) = libm::sincosf(((across - 0.5) * TAU) as f32);
            let (ring, up) = libm::sincosf((down * PI) as f32);
            return [ring * east, up, ring * front];
        };
        let [u, v] = [across, down].map(|part| (2.0 * part - 1.0) as f32);
        let scale = 1.0 / (u * u + v * v + 1.0).sqrt();
        let on_cube = match face {
            0 => [1.0, -v, -u],
            1 => [-1.0, -v, u],
            2 => [u, 1.0, v],
            3 => [u, -1.0, -v],
            4 => [u, -v, 1.0],
            _ => [-u, -v, -1.0],
        };
        on_cube.map(|coordinate| coordinate * scale)
    }
}

/// Where [`Chart::Equirect`] shows a direction.
pub(crate) fn equirect_place([x, y, z]: Direction) -> [f64; 2] {
    let (longitude, from_pole) = (libm::atan2f(x, z), libm::atan2f((x * x + z * z).sqrt(), y));
    [f64::from(longitude) / TAU + 0.5, f64::from(from_pole) / PI]
}
