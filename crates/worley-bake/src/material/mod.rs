//! A recipe as the set of textures that an engine expects.

mod glb;
mod map;
mod occlusion;
mod target;

use std::io::{self, Read, Seek, Write};

use worley_recipe::{Output, Recipe};

use crate::supersample::Supersampler;
use crate::surface::Surface;
use crate::{Content, Device, Encoding, Error, Shape, Size, Work, format};
use map::Map;
use occlusion::Surroundings;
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
    /// Any other output gets a map of its own.
    pub recipe: Recipe,
    /// Two axes.
    pub size: Size,
    /// Where the material will be used.
    pub target: Target,
    /// Samples along each axis of a pixel, as for a [`Render`](crate::Render).
    pub antialias: Option<usize>,
    /// Bits per channel, 8 or 16, of every map but the height, which always has 16 or more.
    pub bits: u8,
}

impl Material {
    /// 2048², for Blender.
    pub fn new(name: impl Into<String>, recipe: Recipe) -> Self {
        let size = Size::new(&[2048]).expect("within the limits");
        Self { name: name.into(), recipe, size, target: Target::Blender, antialias: None, bits: 8 }
    }

    /// Streams every file to what `create` returns for its name, and hands them all back.
    ///
    /// `create` is not called unless the options are valid.
    pub fn write<F: Read + Write + Seek>(
        &self,
        device: &dyn Device,
        work: Work,
        mut create: impl FnMut(&str) -> io::Result<F>,
    ) -> Result<Vec<(String, F)>, Error> {
        self.check()?;
        let pixels = Supersampler::new(&self.recipe, &self.size, self.antialias, device)?;
        let mut open = |name: String| create(&name).map(|file| (name, file));
        let maps = self.maps();
        let mut files: Vec<_> =
            maps.iter().map(|&map| open(self.file_name(map))).collect::<Result<_, _>>()?;
        self.write_maps(&pixels, work, &maps, &mut files)?;

        match self.target {
            Target::Godot => {
                let (name, mut file) = open(format!("{}.tres", self.name))?;
                file.write_all(self.godot_resource().as_bytes())?;
                files.push((name, file));
            }
            Target::Gltf => {
                let (name, mut file) = open(format!("{}.glb", self.name))?;
                let images = maps.iter().zip(&mut files).map(|(&map, (_, image))| (map, image));
                glb::write(self, images, &mut file)?;
                files.push((name, file));
            }
            Target::Blender | Target::Unity | Target::Unreal => {}
        }
        Ok(files)
    }

    fn check(&self) -> Result<(), Error> {
        if self.size.len() != 2 {
            return Err(Error::option(
                "size",
                format!("a material has 2 axes, not {}", self.size.len()),
            ));
        }
        if ![8, 16].contains(&self.bits) {
            return Err(Error::option("bits", format!("must be 8 or 16, not {}", self.bits)));
        }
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
        let always = [Map::Albedo, Map::Normal, Map::Height, Map::Roughness, Map::Occlusion];
        let metal = self.has("metal").then_some(Map::Metal);
        let others =
            self.others().enumerate().map(|(n, output)| Map::Other(n, Content::of(output)));
        always.into_iter().chain(metal).chain(self.target.packed_map()).chain(others).collect()
    }

    /// The outputs that none of the usual maps is made from.
    fn others(&self) -> impl Iterator<Item = &Output> {
        self.recipe.outputs().iter().filter(|output| !Surface::reads(&output.name))
    }

    fn emission(&self) -> Option<Map> {
        let (index, output) = self.others().enumerate().find(|(_, out)| out.name == "emission")?;
        Some(Map::Other(index, Content::of(output)))
    }

    fn file_name(&self, map: Map) -> String {
        let suffix = match map {
            Map::Other(index, _) => self.other_suffixes().swap_remove(index),
            usual => usual.suffix().unwrap_or_default().to_owned(),
        };
        format!("{}_{suffix}.{}", self.name, map.format(self.target).extension())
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

    fn write_maps(
        &self,
        pixels: &Supersampler,
        work: Work,
        maps: &[Map],
        files: &mut [(String, impl Write)],
    ) -> Result<(), Error> {
        let needs_occlusion = self.has("height") && !self.has("ao");
        let surroundings = needs_occlusion.then(|| Surroundings::new(pixels, work)).transpose()?;
        let mut files: Vec<_> = (maps.iter().zip(files))
            .map(|(&map, (_, out))| {
                let bits = (map != Map::Height).then_some(self.bits);
                let encoding = Encoding { bits, ..map.format(self.target).into() };
                format::File { encoding, content: map.content(), out }
            })
            .collect();
        let shape = Shape { size: self.size.to_vec(), frames: None, content: files[0].content };
        let others: Vec<&str> = self.others().map(|output| output.name.as_str()).collect();
        format::write(&shape, &mut files, work, |band| {
            let mut surface = Surface::sample(pixels, band, &others)?;
            if let Some(surroundings) = &surroundings {
                surface.ao = surroundings.open_sky(&surface.height, band);
            }
            Ok(maps.iter().map(|map| map.planes(&surface, self.target)).collect())
        })
    }
}
