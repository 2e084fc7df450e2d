//! A recipe as the set of textures that an engine expects.

mod glb;
mod map;
mod model;
mod occlusion;
mod scale;
mod target;

use std::io::{self, Read, Seek, Write};
use std::ops::{ControlFlow, Deref};
use std::sync::Mutex;

use worley_recipe::{Output, Recipe};

use crate::options::MATERIAL_BITS;
use crate::pictures::Pictures;
use crate::supersample::Supersampler;
use crate::surface::{Purpose, Surface, SurfaceSampler};
use crate::view::View;
use crate::{Content, Device, Encoding, Error, Framing, Planes, Region, Shape, Size, Work, format};
use map::Map;
use occlusion::Surroundings;
use scale::Scale;
pub use target::Target;

/// The textures of a tileable material, and whatever else its target expects.
///
/// ```
/// use std::io::Cursor;
/// use worley_bake::{Cpu, Material, Target, Work};
/// use worley_recipe::Recipe;
///
/// let mud = Material::new("mud", Recipe::look("mud")?);
/// let mud = Material { size: "64".parse()?, target: Target::Gltf, ..mud };
/// let files = mud.write(&Cpu, Work::default(), |_name| Ok(Cursor::new(Vec::new())))?;
/// assert_eq!(files[0].0, "mud_albedo.png");
/// # Ok::<(), worley_bake::Error>(())
/// ```
#[derive(Clone)]
pub struct Material {
    /// What the files' names start with.
    pub name: String,
    /// It needs a `color` or a `height`, and may have `roughness`, `metal`, `ao` and `emission`.
    /// Any other output gets a map of its own. `set alpha` also gives the albedo an alpha channel.
    pub recipe: Recipe,
    /// Two axes, of one picture: see [`whole_size`](Self::whole_size).
    pub size: Size,
    /// Where the material will be used.
    pub target: Target,
    /// Samples along each axis of a pixel, as for a [`Render`](crate::Render).
    pub antialias: Option<usize>,
    /// Bits per channel, 8 or 16, of every map but the height, which always has 16 or more.
    pub bits: u8,
    /// The frames of one loop, starting at the recipe's phase. Unless they fill a sheet, each has
    /// its own numbered files.
    pub frames: Option<usize>,
    /// Sheets, spheres and terrain. A cube's normals are in object space.
    pub framing: Framing,
}

/// A material's files, and what their user needs to know. As a list, it is its `files`.
#[derive(Debug)]
#[non_exhaustive]
pub struct Baked<F> {
    /// Each file's name, and what it was written to.
    pub files: Vec<(String, F)>,
    /// The import settings that matter in the target, a line each.
    pub import_settings: Vec<String>,
    /// Whatever is not as usual: a seam, or a map that was scaled or clipped.
    pub notes: Vec<String>,
}

impl<F> Deref for Baked<F> {
    type Target = [(String, F)];

    fn deref(&self) -> &Self::Target {
        &self.files
    }
}

impl<F> IntoIterator for Baked<F> {
    type Item = (String, F);
    type IntoIter = std::vec::IntoIter<(String, F)>;

    fn into_iter(self) -> Self::IntoIter {
        self.files.into_iter()
    }
}

impl Material {
    /// 2048², for Blender.
    pub fn new(name: impl Into<String>, recipe: Recipe) -> Self {
        let size = Size::new(&[2048]).expect("within the limits");
        Self {
            name: name.into(),
            recipe,
            size,
            target: Target::Blender,
            antialias: None,
            bits: 8,
            frames: None,
            framing: Framing::default(),
        }
    }

    /// The size of each map, with every picture of a sheet and every face of a cube.
    pub fn whole_size(&self) -> Result<Size, Error> {
        Ok(self.pictures()?.size)
    }

    /// Streams every file to what `create` returns for its name, and hands them all back.
    ///
    /// `create` is not called unless the options are valid. A height or an emission is only known to
    /// leave 0..1 once its map is written: that file is then dropped, created again and written to scale.
    pub fn write<F: Read + Write + Seek>(
        &self,
        device: &dyn Device,
        work: Work,
        mut create: impl FnMut(&str) -> io::Result<F>,
    ) -> Result<Baked<F>, Error> {
        let pictures = self.pictures()?;
        Supersampler::check(&pictures.first, self.antialias, device)?;
        let mut open = |name: String| create(&name).map(|file| (name, file));
        let (maps, frames) = (self.maps(), pictures.frames.unwrap_or(1));
        let (mut files, mut scale) = (Vec::new(), Scale::UNIT);
        for frame in 0..frames {
            for &map in &maps {
                files.push(open(self.numbered(map, pictures.frames.map(|_| frame)))?);
            }
            let progress = &|part| (work.progress)((frame as f64 + part) / frames as f64);
            let pass = Pass { pictures: &pictures, device, frame, scale: Scale::UNIT, maps: &maps };
            let own = files[frame * maps.len()..].iter_mut();
            scale.include(self.write_maps(pass, Work { progress, ..work }, own)?);
        }

        let misfits = self.misfits(scale);
        for frame in (0..frames).filter(|_| !misfits.is_empty()) {
            let first = frame * maps.len();
            for index in (0..maps.len()).filter(|&index| misfits.contains(&maps[index])) {
                let (name, _) = files.remove(first + index);
                files.insert(first + index, open(name)?);
            }
            let again =
                files[first..].iter_mut().zip(&maps).filter(|(_, map)| misfits.contains(map));
            let pass = Pass { pictures: &pictures, device, frame, scale, maps: &misfits };
            let work = Work { progress: &|_| (work.progress)(1.0), ..work };
            self.write_maps(pass, work, again.map(|(file, _)| file))?;
        }

        match self.target {
            Target::Godot if self.has_resource(&pictures) => {
                let (name, mut file) = open(format!("{}.tres", self.name))?;
                file.write_all(self.godot_resource(&pictures, scale).as_bytes())?;
                files.push((name, file));
            }
            Target::Gltf => {
                let (name, mut file) = open(format!("{}.glb", self.name))?;
                let images = maps.iter().zip(&mut files).map(|(&map, (_, image))| (map, image));
                glb::write(self, scale.emission, images, &mut file)?;
                files.push((name, file));
            }
            _ => {}
        }
        let import_settings = self.import_settings(&pictures, scale);
        Ok(Baked { files, import_settings, notes: self.notes(&pictures, scale)? })
    }

    /// Whether a material of `recipe` has a map of this name, though the recipe has no such output.
    pub(crate) fn derives(recipe: &Recipe, map: &str) -> bool {
        let material = Self { target: Target::Gltf, ..Self::new("", recipe.clone()) };
        material.check().is_ok() && material.maps().iter().any(|known| known.suffix() == Some(map))
    }

    /// The maps that need `scale` to hold their values, in the order of [`maps`](Self::maps).
    fn misfits(&self, scale: Scale) -> Vec<Map> {
        let height = (scale.height != Scale::UNIT.height).then_some(Map::Height);
        let emission = self.emission().filter(|_| scale.emission != Scale::UNIT.emission);
        height.into_iter().chain(emission).collect()
    }

    fn notes(&self, pictures: &Pictures, scale: Scale) -> Result<Vec<String>, Error> {
        let outputs = self.recipe.outputs().iter();
        let mut notes = pictures.survey(outputs.clone().collect()).seams()?;
        let Scale { height: [low, high], emission } = scale;
        notes.extend(self.misfits(scale).into_iter().map(|map| match (map, self.file_name(map)) {
            (Map::Height, file) => {
                format!("`height` leaves 0..1, so {file} runs from {low} (black) to {high} (white)")
            }
            (_, file) => format!("`emission` is over 1, so {file} needs a strength of {emission}"),
        }));
        let is_clipped = |output: &&Output| !output.is_color() && output.name != "height";
        notes.extend(pictures.survey(outputs.filter(is_clipped).collect()).clipping()?);
        Ok(notes)
    }

    /// Checks the options.
    fn pictures(&self) -> Result<Pictures, Error> {
        self.check()?;
        let pictures = Pictures::new(&self.recipe, &self.size, 1.0, self.frames, self.framing)?;
        if self.target == Target::Gltf && (pictures.sheet.pictures > 1 || pictures.frames.is_some())
        {
            let problem = "gltf has no frames, sheets or cube maps: choose another target";
            return Err(Error::option("for", problem));
        }
        Ok(pictures)
    }

    fn check(&self) -> Result<(), Error> {
        if self.size.len() != 2 {
            return Err(Error::option(
                "size",
                format!("a material has 2 axes, not {}", self.size.len()),
            ));
        }
        MATERIAL_BITS.check("bits", self.bits.into())?;
        if !self.has("color") && !self.has("height") {
            let problem = format!(
                "a material needs an output `color` or `height`, and {} has neither",
                self.name
            );
            return Err(Error::Sampling(problem.into()));
        }
        Ok(())
    }

    fn has(&self, output: &str) -> bool {
        self.recipe.output(output).is_ok()
    }

    fn maps(&self) -> Vec<Map> {
        let always = [self.albedo(), Map::Normal, Map::Height, Map::Roughness, Map::Occlusion];
        let metal = self.has("metal").then_some(Map::Metal);
        let others =
            self.others().enumerate().map(|(n, output)| Map::Other(n, Content::of(output)));
        always.into_iter().chain(metal).chain(self.target.packed_map()).chain(others).collect()
    }

    /// The outputs that none of the usual maps is made from.
    fn others(&self) -> impl Iterator<Item = &Output> {
        self.recipe.outputs().iter().filter(|output| !Surface::reads(&output.name))
    }

    fn albedo(&self) -> Map {
        Map::Albedo(self.others().position(|output| Some(output) == self.recipe.alpha()))
    }

    fn emission(&self) -> Option<Map> {
        let (index, output) = self.others().enumerate().find(|(_, out)| out.name == "emission")?;
        Some(Map::Other(index, Content::of(output)))
    }

    fn file_name(&self, map: Map) -> String {
        self.numbered(map, None)
    }

    /// The name of a map's file, or of that of one of its frames.
    fn numbered(&self, map: Map, frame: Option<usize>) -> String {
        let number = frame.map_or_default(|frame| format!("_{frame:04}"));
        let suffix = match map {
            Map::Other(index, _) => self.other_suffixes().swap_remove(index),
            usual => usual.suffix().unwrap_or_default().to_owned(),
        };
        format!("{}_{suffix}{number}.{}", self.name, map.format(self.target).extension())
    }

    /// Each other output's name, with `_out` added until it is no other map's. Some file systems
    /// ignore case.
    fn other_suffixes(&self) -> Vec<String> {
        let usual: Vec<_> = self.maps().into_iter().filter_map(Map::suffix).collect();
        let mut suffixes: Vec<String> = Vec::new();
        for output in self.others() {
            let mut suffix = output.name.clone();
            let taken = usual.iter().copied().chain(suffixes.iter().map(String::as_str));
            while taken.clone().any(|taken| taken.eq_ignore_ascii_case(&suffix)) {
                suffix += "_out";
            }
            suffixes.push(suffix);
        }
        suffixes
    }

    /// Writes each of the pass's maps to its file, and returns the scale that they need.
    fn write_maps<'a, F: Write + 'a>(
        &self,
        Pass { pictures, device, frame, scale, maps }: Pass,
        work: Work,
        files: impl Iterator<Item = &'a mut (String, F)>,
    ) -> Result<Scale, Error> {
        let mut files: Vec<_> = (maps.iter().zip(files))
            .map(|(&map, (_, out))| {
                let bits = (map != Map::Height).then_some(self.bits);
                let encoding = Encoding { bits, ..map.format(self.target).into() };
                format::File { encoding, content: map.content(), out }
            })
            .collect();
        let others: Vec<&str> = self.others().map(|output| output.name.as_str()).collect();
        let emission = others.iter().position(|&name| name == "emission");
        let needs_occlusion =
            maps.contains(&Map::Occlusion) && self.has("height") && !self.has("ao");

        let threads = work.threads;
        let prepare = |view: View| {
            // The other workers are waiting for this, so their cores are free.
            let work = Work { threads, progress: &|_| ControlFlow::Continue(()) };
            let around =
                needs_occlusion.then(|| Surroundings::new(&view, device, work)).transpose()?;
            Ok((SurfaceSampler::new(view, &others, Purpose::Maps, self.antialias, device)?, around))
        };
        let needed = Mutex::new(Scale::UNIT);
        let planes = |(sampler, around): &(SurfaceSampler, Option<Surroundings>), part: &Region| {
            let mut surface = sampler.sample(part)?;
            if let Some(surroundings) = around {
                surface.ao = surroundings.open_sky(&surface.height, part);
            }
            let own = Scale::of(&surface, emission);
            needed.lock().expect("widening never panics").include(own);
            scale.apply(&mut surface, emission);
            Ok(maps.iter().flat_map(|map| map.planes(&surface, self.is_green_down())).collect())
        };
        let channels = maps.iter().map(|map| map.content().channels());
        let sample = pictures.clone().sampler(channels.clone().sum(), prepare, planes)?;
        let shape = Shape { frames: None, ..pictures.shape(files[0].content) };
        format::write(&shape, &mut files, work, |band| {
            let mut planes = sample(&Region { frame, ..*band })?.into_iter();
            let map = |count| Planes::Floats(planes.by_ref().take(count).collect());
            Ok(channels.clone().map(map).collect())
        })?;
        Ok(*needed.lock().expect("widening never panics"))
    }
}

/// One run through the samples of a frame.
struct Pass<'a> {
    pictures: &'a Pictures,
    device: &'a dyn Device,
    frame: usize,
    /// What the maps are written at.
    scale: Scale,
    maps: &'a [Map],
}
