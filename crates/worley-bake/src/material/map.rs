use super::Target;
use crate::raster::Channels;
use crate::surface::Surface;
use crate::{Content, Format};

/// One texture of a material.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Map {
    /// With the recipe's alpha, if it has one: an index into [`Material::others`](super::Material::others).
    Albedo(Option<usize>),
    Normal,
    Height,
    Roughness,
    Occlusion,
    Metal,
    /// Occlusion, roughness and metal in R, G and B.
    Orm,
    /// Metal in RGB and smoothness in A.
    MetalSmoothness,
    /// One of [`Material::others`](super::Material::others), as it is.
    Other(usize, Content),
}

impl Map {
    /// The end of its file's name, unless that comes from the recipe.
    pub fn suffix(self) -> Option<&'static str> {
        Some(match self {
            Self::Albedo(_) => "albedo",
            Self::Normal => "normal",
            Self::Height => "height",
            Self::Roughness => "roughness",
            Self::Occlusion => "ao",
            Self::Metal => "metallic",
            Self::Orm => "orm",
            Self::MetalSmoothness => "metallic_smoothness",
            Self::Other(..) => return None,
        })
    }

    pub fn content(self) -> Content {
        match self {
            Self::Albedo(None) => Content::Color(3),
            Self::Albedo(Some(_)) => Content::Color(4),
            Self::Height | Self::Roughness | Self::Occlusion | Self::Metal => Content::Data(1),
            Self::Normal | Self::Orm => Content::Data(3),
            Self::MetalSmoothness => Content::Data(4),
            Self::Other(_, content) => content,
        }
    }

    pub fn format(self, target: Target) -> Format {
        // Godot imports every PNG at 8 bits, which would terrace the height.
        if self == Self::Height && target == Target::Godot { Format::Exr } else { Format::Png }
    }

    pub fn planes(self, surface: &Surface, is_green_down: bool) -> Channels {
        let Surface { color, height, roughness, metal, ao, relief, .. } = surface;
        let [x, y, z] = &relief.normal;
        let scaled = |plane: &[f32], scale: f32, offset: f32| -> Vec<f32> {
            plane.iter().map(|value| offset + scale * value).collect()
        };
        let green = if is_green_down { -0.5 } else { 0.5 };
        match self {
            Self::Albedo(None) => color.clone(),
            Self::Albedo(Some(alpha)) => [&color[..], &surface.others[alpha]].concat(),
            Self::Normal => vec![scaled(x, 0.5, 0.5), scaled(y, green, 0.5), scaled(z, 0.5, 0.5)],
            Self::Height => vec![height.clone()],
            Self::Roughness => vec![roughness.clone()],
            Self::Occlusion => vec![ao.clone()],
            Self::Metal => vec![metal.clone()],
            Self::Orm => vec![ao.clone(), roughness.clone(), metal.clone()],
            Self::MetalSmoothness => {
                vec![metal.clone(), metal.clone(), metal.clone(), scaled(roughness, -1.0, 1.0)]
            }
            Self::Other(index, _) => surface.others[index].clone(),
        }
    }
}
