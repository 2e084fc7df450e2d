use worley_recipe::{Output, Recipe};

use crate::pictures::Pictures;
use crate::raster::Channels;
use crate::supersample::{LEVELS, Supersampler, number};
use crate::surface::{Purpose, Surface, SurfaceSampler};
use crate::view::View;
use crate::{
    Content, Device, Encoding, Error, Format, Framing, Material, Planes, Raster, Region, Size,
    light,
};

/// A picture, volume or animation of a recipe.
///
/// ```
/// use worley_bake::{Cpu, Format, Render, Work};
/// use worley_recipe::Recipe;
///
/// let render = Render { size: "64".parse()?, ..Render::new(Recipe::look("mud")?) };
/// let mut png = Vec::new();
/// render.raster(&Cpu)?.write(Format::Png.into(), &mut png, Work::default())?;
/// # Ok::<(), worley_bake::Error>(())
/// ```
#[derive(Clone)]
pub struct Render {
    /// What to render, with its parameters, seed and phase.
    pub recipe: Recipe,
    /// Two or three axes, of one picture: see [`whole_size`](Self::whole_size).
    pub size: Size,
    /// One output as it is. By default the main output; if that is `color`, it is lit as the recipe
    /// asks, and glows where `emission` is brighter. Any colour gets the recipe's alpha.
    pub output: Option<String>,
    /// Samples along each axis of a pixel, up to 8. By default a small picture has 3 or 4, a
    /// large one has more samples where it has more detail, and a volume has 1.
    pub antialias: Option<usize>,
    /// The frames of one loop, starting at the recipe's phase.
    pub frames: Option<usize>,
    /// How many copies of the tile span each axis: 2 shows the seams, and 0.25 is a close-up.
    /// On a sphere, it is how many span the diameter.
    pub tiles: f64,
    /// Sheets, spheres and terrain.
    pub framing: Framing,
}

impl Render {
    /// One still tile, of 1024² or of the volume that the recipe asks for.
    pub fn new(recipe: Recipe) -> Self {
        let volume = recipe.volume().and_then(|side| Size::new(&[side; 3]).ok());
        let size = volume.unwrap_or_default();
        let framing = Framing::default();
        Self { recipe, size, output: None, antialias: None, frames: None, tiles: 1.0, framing }
    }

    /// The size of the result, with every picture of a sheet and every face of a cube.
    pub fn whole_size(&self) -> Result<Size, Error> {
        Ok(self.pictures()?.size)
    }

    /// Checks the options, and returns the raster that `device` computes on demand.
    pub fn raster<'a>(&self, device: &'a dyn Device) -> Result<Raster<'a>, Error> {
        let (pictures, antialias) = (self.pictures()?, self.antialias);
        let output = self.shown()?;
        Supersampler::check(&pictures.first, antialias, device)?;
        let alpha = self.recipe.alpha().filter(|_| output.is_color());
        let content = if alpha.is_some() { Content::Color(4) } else { Content::of(output) };
        let emission = self.recipe.output("emission").ok().filter(|_| self.is_picture());
        let is_picture = self.is_picture();
        let shown = [Some(output), alpha, emission].into_iter().flatten();
        let names: Vec<String> = shown.map(|output| output.name.clone()).collect();

        let shape = pictures.shape(content);
        let prepare = move |view| Painter::new(view, &names, is_picture, antialias, device);
        let paint = move |painter: &Painter, part: &Region| painter.paint(part, content.channels());
        let sample = pictures.sampler(content.channels(), prepare, paint)?;
        Ok(Raster::new(shape, move |region| sample(region).map(Planes::Floats)))
    }

    /// Checks the options, and returns what computes several outputs in one pass: for a region of
    /// the [`whole_size`](Self::whole_size), the planes of each of `names`, unlit.
    pub fn outputs<'a>(
        &self,
        names: &'a [&'a str],
        device: &'a dyn Device,
    ) -> Result<impl Fn(&Region) -> Result<Vec<Channels>, Error> + Sync + use<'a>, Error> {
        let (pictures, antialias) = (self.pictures()?, self.antialias);
        Supersampler::check(&pictures.first, antialias, device)?;
        let channels = |name: &&str| Ok(self.recipe.output(name)?.channels());
        let channels: Vec<usize> = names.iter().map(channels).collect::<Result<_, Error>>()?;
        let (size, frames) = (pictures.size.clone(), pictures.frames.unwrap_or(1));
        let sample = pictures.sampler(
            channels.iter().sum(),
            move |view| Supersampler::new(view, names, antialias, |_| LEVELS, device),
            |pixels: &Supersampler, part: &Region| pixels.sample(part.into()),
        )?;
        Ok(move |region: &Region| {
            region.check(&size, frames)?;
            let mut planes = sample(region)?.into_iter();
            Ok(channels.iter().map(|&count| planes.by_ref().take(count).collect()).collect())
        })
    }

    /// What its user should be told of the [`raster`](Self::raster) in `encoding`: that it doesn't
    /// tile, that its data is clipped, or that it loses transparency. The first two are judged from
    /// a few hundred samples of one frame.
    pub fn notes(&self, encoding: Encoding) -> Result<Vec<String>, Error> {
        let shown = self.shown()?;
        let is_lit = self.recipe.light() > 0.0 && self.size.len() == 2;
        let is_in_picture = |name: &str| name == "emission" || (is_lit && Surface::reads(name));
        let names = self.recipe.outputs().iter().map(|output| output.name.as_str());
        let alpha = self.recipe.alpha().map(|alpha| alpha.name.as_str());
        let is_read = |name: &&str| {
            *name == shown.name
                || (self.is_picture() && is_in_picture(name))
                || (shown.is_color() && alpha == Some(name))
        };
        let mut notes = self.seams(&names.filter(is_read).collect::<Vec<_>>())?;
        if !shown.is_color() && !encoding.is_exact(Content::of(shown)) {
            notes.extend(self.pictures()?.survey(vec![shown]).clipping()?);
        }
        if alpha.is_some() && shown.is_color() && encoding.format == Format::Gif {
            notes.push(
                "a .gif's pixels are clear or opaque, so alpha is cut at 0.5: .png keeps it".into(),
            );
        } else if alpha.is_some() && !shown.is_color() && self.output.is_none() {
            notes.push(format!(
                "`{}` is no colour, so it has no alpha: add `out color`",
                shown.name
            ));
        }
        Ok(notes)
    }

    /// Those of the [`notes`](Self::notes) that say where the outputs in `names` don't tile.
    pub fn seams(&self, names: &[&str]) -> Result<Vec<String>, Error> {
        let outputs =
            names.iter().map(|name| self.recipe.output(name)).collect::<Result<_, _>>()?;
        self.pictures()?.survey(outputs).seams()
    }

    fn is_picture(&self) -> bool {
        self.output.is_none() && self.recipe.main_output().name == "color"
    }

    fn shown(&self) -> Result<&Output, Error> {
        let Some(name) = &self.output else { return Ok(self.recipe.main_output()) };
        self.recipe.output(name).map_err(|error| {
            let problem = if Material::derives(&self.recipe, name) {
                format!("the recipe has no output `{name}`, but `material` bakes that map")
            } else {
                error.to_string()
            };
            Error::option("output", problem)
        })
    }

    fn pictures(&self) -> Result<Pictures, Error> {
        Pictures::new(&self.recipe, &self.size, self.tiles, self.frames, self.framing)
    }
}

/// What computes one picture of a render.
enum Painter<'a> {
    Unlit(Supersampler<'a>),
    /// With the light's strength.
    Lit(SurfaceSampler<'a>, f32),
}

impl<'a> Painter<'a> {
    /// `names` are the output to show, then any alpha, and then any emission.
    fn new(
        view: View,
        names: &[String],
        may_be_lit: bool,
        antialias: Option<usize>,
        device: &'a dyn Device,
    ) -> Result<Self, Error> {
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        let strength = view.recipe.light();
        Ok(if may_be_lit && strength > 0.0 && view.size.len() == 2 {
            let purpose = Purpose::Lighting(strength);
            Self::Lit(SurfaceSampler::new(view, &names[1..], purpose, antialias, device)?, strength)
        } else {
            Self::Unlit(Supersampler::new(view, &names, antialias, |_| LEVELS, device)?)
        })
    }

    /// So many `channels`: the output, with the [glow](light::glow) of any emission, and any alpha.
    fn paint(&self, part: &Region, channels: usize) -> Result<Channels, Error> {
        let (mut picture, glow) = match self {
            Self::Unlit(pixels) => {
                let mut planes = pixels.sample(part.into())?;
                let emission = planes.split_off(channels);
                let glow = light::glow(&planes, emission);
                (planes, glow)
            }
            Self::Lit(sampler, strength) => {
                let mut surface = sampler.sample(part)?;
                let mut alpha: Channels = surface.others.drain(..).flatten().collect();
                let emission = alpha.split_off(channels - surface.color.len());
                let glow = light::glow(&surface.color, emission);
                (light::shade(surface, *strength).into_iter().chain(alpha).collect(), glow)
            }
        };
        for (plane, glow) in picture.iter_mut().zip(glow) {
            plane.iter_mut().zip(glow).for_each(|(value, glow)| *value = number(*value + glow));
        }
        Ok(picture)
    }
}
