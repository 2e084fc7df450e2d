//! The plain noise's density, as a texture.

use worley::Density;

use super::ShaderImage;
use crate::form::{Expr, Global, GlobalKind, Kind, Library, Ty};
use crate::{Error, Image};

const NAME: &str = "density";

#[derive(Clone, Debug)]
pub(super) struct DensityMap {
    /// Its red is the density.
    image: Image,
    /// Of the box that it covers, in cells.
    corner_and_size: [f32; 4],
    limits: [f32; 2],
}

impl DensityMap {
    pub fn new(density: &Density) -> Result<Self, Error> {
        let Some((values, size, min, max)) = density.array().filter(|array| array.1.len() <= 2)
        else {
            let problem =
                "must be an array of one or two axes in a shader, or else part of a recipe";
            return Err(Error::Value { name: NAME.into(), problem: problem.into() });
        };
        let along = |axis: usize| match size.get(axis) {
            Some(&texels) => (texels, min[axis] as f32, (max[axis] - min[axis]) as f32),
            None => (1, 0.0, 1.0),
        };
        let [(width, left, across), (height, top, down)] = [0, 1].map(along);
        let image = Image::new(width, height, 1, values)?;
        Ok(Self { image, corner_and_size: [left, top, across, down], limits: density.range() })
    }

    /// The members of `WorleyOptions` that describe it.
    pub fn members(&self) -> [(&'static str, Expr); 2] {
        [("map", Expr::floats(&self.corner_and_size)), ("limits", Expr::floats(&self.limits))]
    }

    pub fn declare(library: &mut Library) {
        let (name, help) =
            (format!("image_{NAME}"), "Its red is the number of points to a cell".into());
        let globals = &mut library.module.globals;
        globals.push(Global { name, help, kind: GlobalKind::Image { number: 0, is_color: false } });
        let map = Expr::new(Kind::Global(globals.len() - 1), Ty::Image, []);
        library.define("DENSITY_MAP", map);
    }

    pub fn image(&self, prefix: &str) -> ShaderImage {
        let (name, binding) = (format!("{prefix}_image_{NAME}"), GlobalKind::binding(0));
        ShaderImage { param: NAME.into(), name, binding, image: self.image.clone() }
    }
}
