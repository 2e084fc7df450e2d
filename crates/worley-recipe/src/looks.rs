//! The built-in looks and library: the files in `looks/` and `library/`.

use crate::Error;

/// The name by which a recipe uses [`HELPERS`].
pub(crate) const HELPERS_NAME: &str = "helpers";

/// The text of the built-in library, whose functions `use "helpers"` brings into any recipe.
pub const HELPERS: &str = include_str!("../library/helpers.worley");

/// A built-in recipe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Look {
    /// Its name on the command line.
    pub name: &'static str,
    /// Its text.
    pub source: &'static str,
}

macro_rules! looks {
    ($($name:literal),* $(,)?) => {
        &[$(Look { name: $name, source: include_str!(concat!("../looks/", $name, ".worley")) }),*]
    };
}

/// Every built-in look, in the gallery's order.
pub const LOOKS: &[Look] = looks![
    "giraffe",
    "mud",
    "lakebed",
    "foam",
    "bubbles",
    "stained-glass",
    "mosaic",
    "scales",
    "crystals",
    "paper",
    "stone",
    "caustics",
    "tissue",
    "circuit",
    "ceramic",
    "clouds",
    "gravel",
    "rubble",
    "playa",
    "leather",
    "bark",
    "lava",
    "shatter",
    "suds",
    "rain",
    "leopard",
    "terrazzo",
    "tessera",
    "cloud-shape",
    "cloud-detail",
];

impl Look {
    /// The look with this name.
    pub fn named(name: &str) -> Result<&'static Look, Error> {
        let found = LOOKS.iter().find(|look| look.name == name);
        found.ok_or_else(|| Error::unknown("look", name, LOOKS.iter().map(|look| look.name)))
    }

    /// The first line of its opening comment.
    pub fn summary(&self) -> &'static str {
        let first = self.source.lines().next().unwrap_or_default();
        first.trim_start_matches('/').trim()
    }
}
