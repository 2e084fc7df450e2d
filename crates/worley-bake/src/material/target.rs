//! What each program expects beside the maps.

use std::{fmt, str::FromStr};

use super::{Map, Material, Scale};
use crate::pictures::Pictures;
use crate::{Content, Error, Projection};

/// The program that a material is made for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target {
    /// Separate maps, named for Node Wrangler.
    Blender,
    /// Adds an ORM map and a Godot 4 resource. The height is an EXR.
    Godot,
    /// Adds URP's map of metal and smoothness.
    Unity,
    /// Adds an ORM map. The normal map's green points down.
    Unreal,
    /// Adds an ORM map, and a .glb of a cube or a sphere that wears the material.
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
    /// Whether the normal map's green points to the bottom of the picture.
    pub(super) fn is_green_down(&self) -> bool {
        self.target == Target::Unreal && self.framing.projection != Projection::Cube
    }

    /// Whether a Godot material can show the maps: it has no place for numbered files or cube maps.
    pub(super) fn has_resource(&self, pictures: &Pictures) -> bool {
        pictures.frames.is_none() && self.framing.projection != Projection::Cube
    }

    /// The import settings that matter in the target, a line each.
    pub(super) fn import_settings(&self, pictures: &Pictures, scale: Scale) -> Vec<String> {
        let name = &self.name;
        let file = |map| self.file_name(map);
        let (normal, height, orm) = (file(Map::Normal), file(Map::Height), file(Map::Orm));
        let colors = self.maps().into_iter().filter(|m| matches!(m.content(), Content::Color(_)));
        let colors = colors.map(file).collect::<Vec<_>>().join(" and ");
        let (projection, columns) = (self.framing.projection, pictures.sheet.columns);
        let rows = pictures.size[1] / pictures.sheet.cell[1];
        let model = if projection == Projection::Flat { "cube" } else { "sphere" };
        let mut lines = match self.target {
            _ if projection == Projection::Cube => vec![
                format!(
                    "Import each map as a cube map of {columns}x{rows} faces, in the order +X, -X, +Y, -Y, +Z, -Z."
                ),
                format!("sRGB is only for {colors}."),
                format!(
                    "{normal} is in object space: 2 * RGB - 1 is the normal, in the cube map's own axes."
                ),
            ],
            Target::Blender => vec![
                "Select a Principled BSDF, press Ctrl+Shift+T (Node Wrangler) and pick the files."
                    .into(),
                format!("Color Space: sRGB for {colors}, Non-Color for the rest."),
                format!(
                    "{normal} has green up (OpenGL): a Normal Map node, Tangent Space, Strength 1."
                ),
            ],
            Target::Godot => vec![
                if self.has_resource(pictures) {
                    format!(
                        "Copy the folder into a Godot 4 project and use {name}.tres, an ORMMaterial3D."
                    )
                } else {
                    "Copy the folder into a Godot 4 project, and give an ORMMaterial3D each frame's maps in turn.".into()
                },
                format!("{normal} has green up (OpenGL): Normal Map on, Normal Map Invert Y off."),
                format!(
                    "{height}: Compress Mode Lossless or VRAM Uncompressed, to keep its precision."
                ),
            ],
            Target::Unity => vec![
                format!(
                    "URP Lit, Metallic workflow. sRGB (Color Texture): on for {colors}, off for the rest."
                ),
                format!("{normal} has green up (OpenGL): Texture Type Normal map."),
                format!(
                    "Metallic Map: {}, with Smoothness 1 and Source Metallic Alpha.",
                    file(Map::MetalSmoothness)
                ),
            ],
            Target::Unreal => vec![
                format!("sRGB: on for {colors}, off for the rest."),
                format!(
                    "{normal} has green down (DirectX): Compression Normalmap, Flip Green Channel off."
                ),
                format!(
                    "{orm}: Compression Masks. R is Ambient Occlusion, G Roughness and B Metallic."
                ),
            ],
            Target::Gltf => vec![
                format!("{name}.glb is a {model} with the material, and holds its own textures."),
                format!("sRGB is only for {colors}. {normal} has green up (OpenGL)."),
                format!("{orm} is both the occlusionTexture and the metallicRoughnessTexture."),
            ],
        };
        let strength = scale.emission;
        let times = if strength == 1.0 { String::new() } else { format!(" times {strength}") };
        let slot = match self.target {
            Target::Blender => Some(format!("Emission Color, with Strength {strength}")),
            Target::Unity => Some(format!("Emission Map, with Emission on and white{times}")),
            Target::Unreal => Some(format!("Emissive Color{times}")),
            Target::Godot | Target::Gltf => None,
        };
        if let (Some(emission), Some(slot)) = (self.emission(), slot) {
            lines.push(format!("{} is the {slot}.", file(emission)));
        }
        let transparency = match self.target {
            Target::Blender => Some("connect its Alpha to the Principled BSDF's"),
            Target::Unity => Some("Surface Type Transparent, with Blending Mode Alpha"),
            Target::Unreal => Some("Blend Mode Translucent, with its A as the Opacity"),
            Target::Godot | Target::Gltf => None,
        };
        if let (Some(_), Some(setting)) = (self.recipe.alpha(), transparency) {
            lines.push(format!("{} has straight alpha: {setting}.", file(self.albedo())));
        }
        if columns * rows > 1 && projection != Projection::Cube {
            lines.push(format!(
                "Each map is a sheet of {columns} columns and {rows} rows, from the top left."
            ));
        }
        if let Some(frames) = pictures.frames {
            let first = self.numbered(self.albedo(), Some(0));
            lines.push(format!("Each map is {frames} numbered files, from {first} on."));
        }
        let relief = self.relief(scale);
        let unit = if projection == Projection::Flat {
            "tile's shorter side"
        } else {
            "sphere's diameter"
        };
        lines.push(format!("To displace, {height} spans {relief:.4} of the {unit}."));
        lines
    }

    /// The depth that the height's map spans, as a fraction of the tile's shorter side.
    fn relief(&self, scale: Scale) -> f64 {
        f64::from(self.recipe.relief()) * scale.height_span()
    }

    /// A Godot 4 `.tres` that refers to the maps beside it.
    pub(super) fn godot_resource(&self, pictures: &Pictures, scale: Scale) -> String {
        let usual = [self.albedo(), Map::Normal, Map::Orm, Map::Height];
        let maps: Vec<Map> = usual.into_iter().chain(self.emission()).collect();
        let steps = maps.len() + 1;
        let mut text =
            format!("[gd_resource type=\"ORMMaterial3D\" load_steps={steps} format=3]\n\n");
        for map in maps {
            let path = self.file_name(map).replace('\\', "\\\\").replace('"', "\\\"");
            let id = map.suffix().unwrap_or("emission");
            text += &format!("[ext_resource type=\"Texture2D\" path=\"{path}\" id=\"{id}\"]\n");
        }
        // Godot counts depth in hundredths of the texture's width. Its plain parallax takes one step,
        // which melts a steep relief seen at a slant; deep parallax marches to the surface.
        let depth =
            100.0 * self.relief(scale) * (self.size[1] as f64 / self.size[0] as f64).min(1.0);
        // Parallax would look into a sheet's next picture, and would pinch at a sphere's poles.
        let has_parallax =
            *pictures.size == *self.size && self.framing.projection == Projection::Flat;
        text += &format!(
            r#"
[resource]
albedo_texture = ExtResource("albedo")
orm_texture = ExtResource("orm")
normal_enabled = true
normal_texture = ExtResource("normal")
ao_enabled = true
heightmap_enabled = {has_parallax}
heightmap_scale = {depth:.3}
heightmap_deep_parallax = true
heightmap_texture = ExtResource("height")
"#
        );
        if pictures.sheet.cell != pictures.size[..] {
            let [u, v] =
                [0, 1].map(|axis| pictures.sheet.cell[axis] as f64 / pictures.size[axis] as f64);
            text += &format!("uv1_scale = Vector3({u}, {v}, 1)\n");
        }
        if self.recipe.alpha().is_some() {
            // `BaseMaterial3D.TRANSPARENCY_ALPHA`
            text += "transparency = 1\n";
        }
        if self.emission().is_some() {
            text += "emission_enabled = true\nemission_texture = ExtResource(\"emission\")\n";
            text += &format!("emission_energy_multiplier = {:.2}\n", scale.emission);
        }
        text
    }
}
