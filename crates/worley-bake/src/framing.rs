use std::str::FromStr;

use crate::{Error, Projection};

/// Which pictures of a recipe go into a file, and how: what a [`Render`](crate::Render) and a
/// [`Material`](crate::Material) have in common. The default is one flat tile.
///
/// ```
/// use worley_bake::{Options, Render};
/// use worley_recipe::Recipe;
///
/// let mut render = Render { size: "128".parse()?, ..Render::new(Recipe::look("mud")?) };
/// render.framing.seeds = Some([0, 7]);
/// render.set("sheet", "4x2")?;
/// assert_eq!(*render.whole_size()?, [512, 256]);
/// # Ok::<(), worley_bake::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Framing {
    /// Columns and rows of pictures, filled row by row from the top left. They show the `seeds`, or
    /// else a cube's faces, or else the frames of one loop.
    pub sheet: Option<[usize; 2]>,
    /// The first and the last seed of a contact sheet, in place of the recipe's own.
    pub seeds: Option<[u32; 2]>,
    /// The plane, or a sphere.
    pub projection: Projection,
    /// Where the outermost samples lie.
    pub edges: Edges,
    /// How many whole pictures to the right and down this one lies, as a chunk of an endless recipe.
    pub origin: [i32; 2],
}

impl Framing {
    /// Whether the frames of a loop fill the sheet, and so don't follow each other in time.
    pub fn is_flipbook(self) -> bool {
        self.sheet.is_some() && self.seeds.is_none() && self.projection != Projection::Cube
    }
}

/// Where the outermost samples of a grid lie.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Edges {
    /// Half a step inside its border, as a texture's texels do.
    #[default]
    Inside,
    /// On its border, as a terrain's vertices do, so that the next tile starts with the same samples.
    Shared,
}

impl Edges {
    /// The names that `parse` takes.
    pub const NAMES: [&str; 2] = ["inside", "shared"];
    /// What the option `edges` does, in every interface.
    pub const HELP: &str = "With shared, the outermost samples lie on the border, as a terrain's \
                            vertices do, so that the next tile starts with them";

    /// The steps from border to border along each axis of a grid of this `size`.
    pub fn steps(self, size: &[usize]) -> Result<Vec<usize>, Error> {
        match self {
            Self::Inside => Ok(size.into()),
            Self::Shared if size.iter().any(|&side| side < 2) => {
                Err(Error::option("edges", "shared edges need 2 or more samples along each axis"))
            }
            Self::Shared => Ok(size.iter().map(|side| side - 1).collect()),
        }
    }

    /// How far the first sample lies from the border, in steps.
    pub(crate) fn inset(self) -> f64 {
        if self == Self::Shared { 0.0 } else { 0.5 }
    }
}

impl FromStr for Edges {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let index = Self::NAMES.iter().position(|name| name.eq_ignore_ascii_case(text));
        let problem = || format!("must be one of {}, not {text:?}", Self::NAMES.join(", "));
        let edges = index.map(|index| [Self::Inside, Self::Shared][index]);
        edges.ok_or_else(|| Error::option("edges", problem()))
    }
}
