use worley_recipe::{Output, Recipe};

use crate::options::{MAX_FRAMES, TILES};
use crate::supersample::{Supersampler, number};
use crate::surface::Surface;
use crate::survey::Survey;
use crate::{
    Content, Device, Encoding, Error, Format, Material, Planes, Raster, Region, Shape, Size, light,
};

/// A plane for each channel of an output.
type Channels = Vec<Vec<f32>>;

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
    /// Two or three axes.
    pub size: Size,
    /// One output as it is. By default the main output; if that is `color`, it is lit as the recipe
    /// asks, and glows where `emission` is brighter. Any colour gets the recipe's alpha.
    pub output: Option<String>,
    /// Samples along each axis of a pixel, up to 8. By default 2 to 4, and 1 in a volume.
    pub antialias: Option<usize>,
    /// The frames of one loop, starting at the recipe's phase.
    pub frames: Option<usize>,
    /// How many copies of the tile span each axis: 2 shows the seams, and 0.25 is a close-up.
    pub tiles: f64,
}

impl Render {
    /// One still tile, of 1024² or of the volume that the recipe asks for.
    pub fn new(recipe: Recipe) -> Self {
        let volume = recipe.volume().and_then(|side| Size::new(&[side; 3]).ok());
        let size = volume.unwrap_or_default();
        Self { recipe, size, output: None, antialias: None, frames: None, tiles: 1.0 }
    }

    /// Checks the options, and returns the raster that `device` computes on demand.
    pub fn raster<'a>(&self, device: &'a dyn Device) -> Result<Raster<'a>, Error> {
        let frames = self.frames.unwrap_or(1);
        let most = u64::from(MAX_FRAMES).min(Size::MAX_SAMPLES / self.size.samples()) as usize;
        if !(1..=most).contains(&frames) {
            let problem = format!("must be from 1 to {most} at this size, not {frames}");
            return Err(Error::option("frames", problem));
        }
        let output = self.shown()?;
        let alpha = self.recipe.alpha().filter(|_| output.is_color());
        let content = if alpha.is_some() { Content::Color(4) } else { Content::of(output) };
        let (name, alpha) = (output.name.clone(), alpha.map(|alpha| alpha.name.clone()));
        let is_picture = self.is_picture();

        let first = self.supersampler(device)?;
        let shape = Shape { size: self.size.to_vec(), frames: self.frames, content };
        Ok(Raster::new(shape, move |region| {
            let mut pixels = first.clone();
            let phase = first.recipe.phase() + region.frame as f32 / frames as f32;
            pixels.recipe = pixels.recipe.with_phase(phase - phase.floor());
            let alpha = alpha.as_deref();
            Ok(Planes::Floats(if is_picture {
                picture(&pixels, region, alpha)?
            } else {
                let names = [&[name.as_str()], alpha.as_slice()].concat();
                pixels.sample(&names, region, 0)?.into_iter().flatten().collect()
            }))
        }))
    }

    /// Checks the options, and returns what computes several outputs of a still in one pass: for a
    /// region, the planes of each of `names`, unlit.
    pub fn outputs<'a>(
        &self,
        names: &'a [&'a str],
        device: &'a dyn Device,
    ) -> Result<impl Fn(&Region) -> Result<Vec<Channels>, Error> + Sync + use<'a>, Error> {
        let pixels = self.supersampler(device)?;
        Ok(move |region: &Region| {
            region.check(&pixels.size, 1)?;
            pixels.sample(names, region, 0)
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
            notes.extend(Survey::new(&self.recipe, &self.size, vec![shown])?.clipping()?);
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
        Survey::new(&self.recipe, &self.size, outputs)?.seams()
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

    fn supersampler<'a>(&self, device: &'a dyn Device) -> Result<Supersampler<'a>, Error> {
        TILES.check("tiles", self.tiles)?;
        let mut pixels = Supersampler::new(&self.recipe, &self.size, self.antialias, device)?;
        pixels.tiles = self.tiles;
        Ok(pixels)
    }
}

/// The recipe's `color`, lit if it asks for that, plus the [glow](light::glow) of its `emission`;
/// and then the plane of the output `alpha`.
fn picture(pixels: &Supersampler, region: &Region, alpha: Option<&str>) -> Result<Channels, Error> {
    let emission = pixels.recipe.output("emission").ok().map(|_| "emission");
    let names = [alpha.as_slice(), emission.as_slice()].concat();
    let glow_of = |color: &Channels, others: &mut Vec<Channels>| {
        emission.and_then(|_| others.pop()).map(|emission| light::glow(color, emission))
    };
    let strength = pixels.recipe.light();
    let (mut picture, glow, alpha) = if strength > 0.0 && pixels.size.len() == 2 {
        let mut surface = Surface::sample(pixels, region, &names)?;
        let glow = glow_of(&surface.color, &mut surface.others);
        let alpha = surface.others.pop();
        (light::shade(surface, strength), glow, alpha)
    } else {
        let mut others = pixels.sample(&[&["color"], &names[..]].concat(), region, 0)?;
        let color = others.remove(0);
        let glow = glow_of(&color, &mut others);
        (color, glow, others.pop())
    };
    for (value, glow) in picture.iter_mut().flatten().zip(glow.iter().flatten().flatten()) {
        *value = number(*value + glow);
    }
    picture.extend(alpha.into_iter().flatten());
    Ok(picture)
}
