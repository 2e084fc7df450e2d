//! What each program expects beside the maps.

use std::{fmt, str::FromStr};

use super::{Map, Material};
use crate::Error;

/// The program that a material is made for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// Separate maps, named for Node Wrangler.
    Blender,
    /// Adds an ORM map and a Godot 4 resource. The height is an EXR.
    Godot,
    /// Adds URP's map of metal and smoothness.
    Unity,
    /// Adds an ORM map. The normal map's green points down.
    Unreal,
    /// Adds an ORM map, and a .glb of a cube that wears the material.
    Gltf,
}

impl Target {
    /// The names that `parse` takes.
    pub const NAMES: [&str; 5] = ["blender", "godot", "unity", "unreal", "gltf"];
    const ALL: [Self; 5] = [Self::Blender, Self::Godot, Self::Unity, Self::Unreal, Self::Gltf];

    pub(super) fn packed_map(self) -> Option<Map> {
        match self {
            Self::Blender => None,
            Self::Unity => Some(Map::MetalSmoothness),
            Self::Godot | Self::Unreal | Self::Gltf => Some(Map::Orm),
        }
    }
}

impl FromStr for Target {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let index = Self::NAMES.iter().position(|name| name.eq_ignore_ascii_case(text));
        index.map(|index| Self::ALL[index]).ok_or_else(|| {
            Error::option("for", format!("must be one of {}, not {text:?}", Self::NAMES.join(", ")))
        })
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(Self::NAMES[*self as usize])
    }
}

impl Material {
    /// The import settings that matter in the target, a line each.
    pub fn import_settings(&self) -> Vec<String> {
        let name = &self.name;
        let file = |map| self.file_name(map);
        let (albedo, normal, height) = (file(Map::Albedo), file(Map::Normal), file(Map::Height));
        let orm = file(Map::Orm);
        let mut lines = match self.target {
            Target::Blender => vec![
                "Select a Principled BSDF, press Ctrl+Shift+T (Node Wrangler) and pick the files."
                    .into(),
                format!("Color Space: sRGB for {albedo}, Non-Color for the rest."),
                format!(
                    "{normal} has green up (OpenGL): a Normal Map node, Tangent Space, Strength 1."
                ),
            ],
            Target::Godot => vec![
                format!(
                    "Copy the folder into a Godot 4 project and use {name}.tres, an ORMMaterial3D."
                ),
                format!("{normal} has green up (OpenGL): Normal Map on, Normal Map Invert Y off."),
                format!(
                    "{height}: Compress Mode Lossless or VRAM Uncompressed, to keep its precision."
                ),
            ],
            Target::Unity => vec![
                format!(
                    "URP Lit, Metallic workflow. sRGB (Color Texture): on for {albedo}, off for the rest."
                ),
                format!("{normal} has green up (OpenGL): Texture Type Normal map."),
                format!(
                    "Metallic Map: {}, with Smoothness 1 and Source Metallic Alpha.",
                    file(Map::MetalSmoothness)
                ),
            ],
            Target::Unreal => vec![
                format!("sRGB: on for {albedo}, off for the rest."),
                format!(
                    "{normal} has green down (DirectX): Compression Normalmap, Flip Green Channel off."
                ),
                format!(
                    "{orm}: Compression Masks. R is Ambient Occlusion, G Roughness and B Metallic."
                ),
            ],
            Target::Gltf => vec![
                format!("{name}.glb is a cube with the material, and holds its own textures."),
                format!("Only {albedo} is sRGB. {normal} has green up (OpenGL)."),
                format!("{orm} is both the occlusionTexture and the metallicRoughnessTexture."),
            ],
        };
        let relief = self.recipe.relief();
        lines.push(format!("To displace, {height} spans {relief:.4} of the tile's shorter side."));
        lines
    }

    /// A Godot 4 `.tres` that refers to the maps beside it.
    pub(super) fn godot_resource(&self) -> String {
        let mut text = "[gd_resource type=\"ORMMaterial3D\" load_steps=5 format=3]\n\n".to_owned();
        for map in [Map::Albedo, Map::Normal, Map::Orm, Map::Height] {
            let path = self.file_name(map).replace('\\', "\\\\").replace('"', "\\\"");
            let id = map.suffix();
            text += &format!("[ext_resource type=\"Texture2D\" path=\"{path}\" id=\"{id}\"]\n");
        }
        // Godot counts depth in hundredths of the texture's width.
        let depth =
            100.0 * self.recipe.relief() * (self.size[1] as f32 / self.size[0] as f32).min(1.0);
        text + &format!(
            r#"
[resource]
albedo_texture = ExtResource("albedo")
orm_texture = ExtResource("orm")
normal_enabled = true
normal_texture = ExtResource("normal")
ao_enabled = true
heightmap_enabled = true
heightmap_scale = {depth:.3}
heightmap_texture = ExtResource("height")
"#
        )
    }
}
