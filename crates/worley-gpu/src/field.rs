use worley::{Density, Identity, Value, Worley};
use worley_recipe::{Output, Recipe, Shader};

use crate::Error;

/// What to compute at each sample. It is cheap to make, so make one for each frame.
#[derive(Clone, Debug)]
pub struct Field {
    pub(crate) source: Source,
    pub(crate) density: Option<Density>,
}

#[derive(Clone, Debug)]
pub(crate) enum Source {
    Noise(Worley, Quantity),
    Recipe(Recipe, Vec<Output>),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Quantity {
    Value(Value),
    /// Along an axis.
    Slope(Value, usize),
    Id(Identity),
}

/// One number of a sample.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Channel {
    /// Where the shader's result has it, such as `color.x`.
    pub member: String,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Data,
    Light,
    Id,
}

impl Field {
    fn new(source: Source) -> Self {
        Self { source, density: None }
    }

    /// One value of a pattern, as `f32`, on a grid in cells.
    pub fn noise(pattern: &Worley, value: Value) -> Self {
        Self::new(Source::Noise(*pattern, Quantity::Value(value)))
    }

    /// The derivative of a distance or an offset along an axis, by cells.
    pub fn slope(pattern: &Worley, value: Value, axis: usize) -> Self {
        Self::new(Source::Noise(*pattern, Quantity::Slope(value, axis)))
    }

    /// The id of the nearest point, as `u32`, on a grid in cells.
    pub fn ids(pattern: &Worley) -> Self {
        Self::identity(pattern, Identity::Nearest)
    }

    /// Like [`ids`](Self::ids), for any of a pattern's ids.
    pub fn identity(pattern: &Worley, identity: Identity) -> Self {
        Self::new(Source::Noise(*pattern, Quantity::Id(identity)))
    }

    /// Gives a pattern a density. A fill refuses any but an array of one or two axes, which it reads
    /// from a texture.
    #[must_use]
    pub fn with_density(self, density: &Density) -> Self {
        Self { density: Some(density.clone()), ..self }
    }

    /// Outputs of a recipe, as `f32`, on a grid in tiles such as [`worley_recipe::tile`] makes.
    /// Each sample holds the channels of the first output, then those of the next.
    pub fn recipe(recipe: &Recipe, outputs: &[&str]) -> Result<Self, Error> {
        let outputs: Result<_, _> =
            outputs.iter().map(|name| recipe.output(name).cloned()).collect();
        Ok(Self::new(Source::Recipe(recipe.clone(), outputs?)))
    }

    /// How many numbers each sample has.
    pub fn channels(&self) -> usize {
        match &self.source {
            Source::Noise(..) => 1,
            Source::Recipe(_, outputs) => outputs.iter().map(Output::channels).sum(),
        }
    }

    /// The shader that computes it, and where its result holds each channel.
    pub(crate) fn shader(&self, dimensions: usize) -> Result<(Shader, Vec<Channel>), Error> {
        let (shader, channels) = self.source.shader(dimensions)?;
        match &self.density {
            Some(density) => Ok((shader.with_density(density)?, channels)),
            None => Ok((shader, channels)),
        }
    }
}

impl Quantity {
    fn shader(self, pattern: &Worley, dimensions: usize) -> Result<(Shader, Channel), Error> {
        let noise = |values: &[Value]| Shader::noise(pattern, values, dimensions);
        let (shader, member, kind) = match self {
            Self::Value(value) => (noise(&[value])?, Shader::value_member(value), Kind::Data),
            Self::Slope(value, axis) => {
                let no_axis =
                    worley_recipe::Error::Engine(worley::Error::Axis { axis, dimensions });
                let axis = ["x", "y", "z", "w"][..dimensions].get(axis).ok_or(no_axis)?;
                let gradient = Shader::slope_member(value).unwrap_or_default();
                (noise(&[value])?.with_slopes()?, format!("{gradient}.{axis}"), Kind::Data)
            }
            Self::Id(identity) => {
                (noise(&[])?.with_identities(&[identity])?, identity.to_string(), Kind::Id)
            }
        };
        Ok((shader, Channel { member, kind }))
    }
}

impl Source {
    fn shader(&self, dimensions: usize) -> Result<(Shader, Vec<Channel>), Error> {
        match self {
            Source::Noise(pattern, quantity) => {
                let (shader, channel) = quantity.shader(pattern, dimensions)?;
                Ok((shader, vec![channel]))
            }
            Source::Recipe(recipe, outputs) => {
                let names: Vec<&str> = outputs.iter().map(|output| output.name.as_str()).collect();
                let shader = Shader::outputs(recipe, &names, dimensions)?.without_surface();
                let mut channels = Vec::new();
                for output in outputs {
                    let name = shader.output_member(&output.name).unwrap_or_default();
                    let kind = if output.is_color() { Kind::Light } else { Kind::Data };
                    let parts = match output.channels() {
                        1 => &[""],
                        count => &[".x", ".y", ".z", ".w"][..count],
                    };
                    channels.extend(
                        parts.iter().map(|part| Channel { member: format!("{name}{part}"), kind }),
                    );
                }
                Ok((shader, channels))
            }
        }
    }
}
