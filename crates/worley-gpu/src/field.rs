use worley::{Value, Worley};
use worley_recipe::{Output, Recipe, Shader};

use crate::Error;

/// What to compute at each sample. It is cheap to make, so make one for each frame.
#[derive(Clone, Debug)]
pub struct Field(pub(crate) Source);

#[derive(Clone, Debug)]
pub(crate) enum Source {
    /// A value, or without one the ids.
    Noise(Worley, Option<Value>),
    Recipe(Recipe, Vec<Output>),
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
    /// One value of a pattern, as `f32`, on a grid in cells.
    pub fn noise(pattern: &Worley, value: Value) -> Self {
        Self(Source::Noise(*pattern, Some(value)))
    }

    /// The id of the nearest point, as `u32`, on a grid in cells.
    pub fn ids(pattern: &Worley) -> Self {
        Self(Source::Noise(*pattern, None))
    }

    /// Outputs of a recipe, as `f32`, on a grid in tiles such as [`worley_recipe::tile`] makes.
    /// Each sample holds the channels of the first output, then those of the next.
    pub fn recipe(recipe: &Recipe, outputs: &[&str]) -> Result<Self, Error> {
        let outputs: Result<_, _> =
            outputs.iter().map(|name| recipe.output(name).cloned()).collect();
        Ok(Self(Source::Recipe(recipe.clone(), outputs?)))
    }

    /// How many numbers each sample has.
    pub fn channels(&self) -> usize {
        match &self.0 {
            Source::Noise(..) => 1,
            Source::Recipe(_, outputs) => outputs.iter().map(Output::channels).sum(),
        }
    }

    /// The shader that computes it, and where its result holds each channel.
    pub(crate) fn shader(&self, dimensions: usize) -> Result<(Shader, Vec<Channel>), Error> {
        match &self.0 {
            Source::Noise(pattern, value) => {
                let channel = match *value {
                    Some(value) => {
                        Channel { member: Shader::value_member(value), kind: Kind::Data }
                    }
                    None => Channel { member: "id".into(), kind: Kind::Id },
                };
                Ok((Shader::noise(pattern, value.as_slice(), dimensions)?, vec![channel]))
            }
            Source::Recipe(recipe, outputs) => {
                let names: Vec<&str> = outputs.iter().map(|output| output.name.as_str()).collect();
                let shader = Shader::outputs(recipe, &names, dimensions)?;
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
