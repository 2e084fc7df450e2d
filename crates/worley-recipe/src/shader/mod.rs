//! Looks and patterns as shader source.
//!
//! `look` and `noise` build the entry points in the [`form`](crate::form), and `search` adds the
//! functions of `text/` that they call. `simplify` cuts the result down to what is used, and `print`
//! writes it by the rules of a `language`.

mod call;
mod godot;
mod language;
mod look;
mod map;
mod names;
mod noise;
mod options;
mod print;
mod search;
mod simplify;
mod tile;

use std::sync::Arc;

use worley::{Density, Identity, Value, Worley};

use crate::form::Module;
use crate::{Error, Image, Recipe};
pub use language::Language;
use look::Look;
use map::DensityMap;
use noise::Noise;
pub use tile::Tile;

/// A shader before it is simplified and printed.
struct Draft {
    /// The lines of its opening comment.
    header: Vec<String>,
    module: Module,
    /// The functions that code outside the module calls.
    roots: Vec<usize>,
    /// Such code, which follows the rest as it is.
    footer: String,
}

/// An image that a shader reads, and how to hand it over.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ShaderImage {
    /// The parameter's name in the recipe, or `density` for the plain noise's.
    pub param: String,
    /// The texture's name in the shader, such as `worley_image_photo`.
    pub name: String,
    /// Its binding in group 0, in WGSL.
    pub binding: u32,
    /// What the recipe's parameter holds at present.
    pub image: Image,
}

/// A look or a pattern, ready to be written as shader source.
///
/// ```
/// use worley::{Value, Worley};
/// use worley_recipe::{Language, Recipe, Shader};
///
/// let mud = Shader::look(&Recipe::look("mud")?, 2)?.source(Language::Glsl);
/// assert!(mud.contains("WorleyLook worley_look(vec2 uv, float phase, WorleyParams params)"));
///
/// let cracks = Shader::noise(&Worley::new(42), &[Value::Edge], 3)?.with_prefix("cracks")?;
/// assert!(cracks.source(Language::Wgsl).contains("fn cracks_cells(p: vec3f) -> CracksCells"));
/// # Ok::<(), worley_recipe::Error>(())
/// ```
///
/// `docs/shaders.md` describes the functions.
#[derive(Clone, Debug)]
pub struct Shader {
    subject: Subject,
    dimensions: usize,
    prefix: String,
    uniforms: bool,
    tile: Option<Tile>,
}

#[derive(Clone, Debug)]
enum Subject {
    Look(Look),
    Noise(Noise),
}

impl Shader {
    fn new(subject: Subject, dimensions: usize) -> Self {
        Self { subject, dimensions, prefix: "worley".into(), uniforms: false, tile: None }
    }

    /// A recipe's outputs at positions of 2 or 3 dimensions. Its present parameters, seed and shape
    /// become the shader's defaults.
    pub fn look(recipe: &Recipe, dimensions: usize) -> Result<Self, Error> {
        let names: Vec<&str> = recipe.outputs().iter().map(|output| output.name.as_str()).collect();
        Self::outputs(recipe, &names, dimensions)
    }

    /// Like [`look`](Self::look), for only these outputs.
    pub fn outputs(recipe: &Recipe, names: &[&str], dimensions: usize) -> Result<Self, Error> {
        if !(2..=3).contains(&dimensions) {
            return Err(Error::Shape(format!("a look has 2 or 3 dimensions, not {dimensions}")));
        }
        if names.is_empty() {
            return Err(Error::Shape("a shader needs at least one output".into()));
        }
        names.iter().try_for_each(|name| recipe.output(name).map(drop))?;
        let outputs =
            recipe.outputs().iter().filter(|output| names.contains(&output.name.as_str()));
        let (recipe, outputs) = (recipe.clone(), outputs.cloned().collect());
        let look = Look { recipe, outputs, has_surface: true, has_lighting: false };
        Ok(Self::new(Subject::Look(look), dimensions))
    }

    /// These values of a pattern, and its nearest point, at positions of 2, 3 or 4 dimensions.
    pub fn noise(pattern: &Worley, values: &[Value], dimensions: usize) -> Result<Self, Error> {
        if !(2..=4).contains(&dimensions) {
            return Err(Error::Engine(worley::Error::Dimensions(dimensions)));
        }
        for &value in values {
            pattern.check(value).map_err(Error::Engine)?;
            if let Value::Offset(axis) | Value::SecondOffset(axis) | Value::NeighborOffset(axis) =
                value
                && axis >= dimensions
            {
                return Err(Error::Engine(worley::Error::Axis { axis, dimensions }));
            }
        }
        pattern.check_dimensions(dimensions).map_err(Error::Engine)?;
        let (values, identities) = (values.to_vec(), Vec::new());
        let noise = Noise { pattern: *pattern, values, identities, has_slopes: false, map: None };
        Ok(Self::new(Subject::Noise(noise), dimensions))
    }

    fn plain_noise(&mut self, what: &str) -> Result<&mut Noise, Error> {
        match &mut self.subject {
            Subject::Noise(noise) => Ok(noise),
            Subject::Look(_) => {
                let problem = "is for the plain noise: a look has it in its recipe".into();
                Err(Error::Value { name: what.into(), problem })
            }
        }
    }

    /// Gives the plain noise's `WorleyCells` these ids too, each under its own name.
    pub fn with_identities(mut self, identities: &[Identity]) -> Result<Self, Error> {
        let noise = self.plain_noise("an id")?;
        if identities.iter().any(|it| matches!(it, Identity::Neighbor | Identity::Crack)) {
            noise.pattern.check(Value::NeighborOffset(0)).map_err(Error::Engine)?;
        }
        noise.identities = identities.into();
        Ok(self)
    }

    /// Gives it the gradient of each of its distances and offsets too, by the position in cells: see
    /// [`slope_member`](Self::slope_member).
    pub fn with_slopes(mut self) -> Result<Self, Error> {
        let noise = self.plain_noise("a slope")?;
        if !noise.values.iter().any(|&value| Self::slope_member(value).is_some()) {
            let problem = "needs a distance or an offset".into();
            return Err(Error::Value { name: "a slope".into(), problem });
        }
        noise.has_slopes = true;
        Ok(self)
    }

    /// Gives the plain noise a density, which must be an array of one or two axes. The shader reads
    /// it from a texture: see [`images`](Self::images).
    pub fn with_density(mut self, density: &Density) -> Result<Self, Error> {
        let noise = self.plain_noise("density")?;
        noise.pattern.with_density(density.clone()).map_err(Error::Engine)?;
        noise.map = Some(DensityMap::new(density)?);
        Ok(self)
    }

    /// Leaves a look without `worley_surface` and without a `normal`, which makes it much shorter.
    #[must_use]
    pub fn without_surface(mut self) -> Self {
        if let Subject::Look(look) = &mut self.subject {
            look.has_surface = false;
        }
        self
    }

    /// Gives a look `worley_shade(color, normal, roughness, metal, ao, lamp)` too: the lighting of
    /// `worley render`, for a preview.
    #[must_use]
    pub fn with_lighting(mut self) -> Self {
        if let Subject::Look(look) = &mut self.subject {
            look.has_lighting = true;
        }
        self
    }

    /// Starts every global name with this in place of `worley`, so that several exports can share
    /// one program. It is lower-case letters and digits, with single underscores between them.
    pub fn with_prefix(mut self, prefix: &str) -> Result<Self, Error> {
        let plain = |part: &str| {
            !part.is_empty() && part.bytes().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit())
        };
        let reserved = ["gl", "webgl", "texture", "given"]
            .contains(&prefix.split('_').next().unwrap_or_default());
        if reserved
            || prefix.len() > 32
            || !prefix.starts_with(char::is_alphabetic)
            || !prefix.split('_').all(plain)
        {
            let problem = format!(
                "must be a short lower-case name such as `dry_mud`, and not a reserved one such as `gl`, not {prefix:?}"
            );
            return Err(Error::Value { name: "prefix".into(), problem });
        }
        self.prefix = prefix.into();
        Ok(self)
    }

    /// Has `worley_defaults()` read the array `worley_uniforms`, which you fill from
    /// [`uniforms`](Self::uniforms). Sliders then need no recompiling.
    #[must_use]
    pub fn with_uniforms(mut self) -> Self {
        self.uniforms = true;
        self
    }

    /// Prints `worley_tile` for `worley-gpu`, in place of the function for one sample of a pattern.
    #[doc(hidden)]
    #[must_use]
    pub fn with_tile(mut self, tile: Tile) -> Self {
        self.tile = Some(tile);
        self.with_uniforms()
    }

    /// The contents of `worley_uniforms`: see [`with_uniforms`](Self::with_uniforms).
    pub fn uniforms(&self) -> Vec<[u32; 4]> {
        match &self.subject {
            Subject::Look(look) => look.uniforms(),
            Subject::Noise(noise) => noise.uniforms(),
        }
    }

    /// Whether both are [`with_uniforms`](Self::with_uniforms) and differ only in those, so that a
    /// program compiled for one serves the other. Looks must be clones of one [`Recipe`].
    pub fn shares_source_with(&self, other: &Self) -> bool {
        let same_subject = match (&self.subject, &other.subject) {
            (Subject::Look(a), Subject::Look(b)) => {
                let form = |it: &Look| (it.recipe.is_endless(), it.has_surface, it.has_lighting);
                Arc::ptr_eq(&a.recipe.program, &b.recipe.program)
                    && (&a.outputs, form(a)) == (&b.outputs, form(b))
            }
            (Subject::Noise(a), Subject::Noise(b)) => {
                (a.call(self), a.has_slopes) == (b.call(other), b.has_slopes)
            }
            _ => false,
        };
        same_subject
            && self.uniforms
            && other.uniforms
            && (self.dimensions, &self.prefix, self.tile)
                == (other.dimensions, &other.prefix, other.tile)
    }

    /// The member of `WorleyCells` that holds a value: `f1`, `rounded` or `offset.x`, say.
    pub fn value_member(value: Value) -> String {
        search::member_of(value)
    }

    /// The member that holds its gradient, such as `edge_slope`, unless it has none.
    pub fn slope_member(value: Value) -> Option<String> {
        search::slope_member_of(value)
    }

    /// The member of `WorleyLook` that holds an output: its name, unless some language reserves that.
    pub fn output_member(&self, name: &str) -> Option<String> {
        let Subject::Look(look) = &self.subject else { return None };
        let members = look.output_members(&self.prefix).into_iter();
        look.outputs.iter().zip(members).find(|(output, _)| output.name == name).map(|it| it.1)
    }

    /// The images that the shader reads, each of which needs a texture bound.
    pub fn images(&self) -> Vec<ShaderImage> {
        match &self.subject {
            Subject::Look(look) => look.images(&self.prefix),
            Subject::Noise(noise) => noise.map.iter().map(|map| map.image(&self.prefix)).collect(),
        }
    }

    /// The source text.
    pub fn source(&self, language: Language) -> String {
        let mut draft = match &self.subject {
            Subject::Look(look) => look.draft(self, language),
            Subject::Noise(noise) => noise.draft(self, language),
        };
        simplify::simplify(&mut draft.module, &draft.roots);
        print::print(&draft, language.rules(), &self.prefix)
    }
}
