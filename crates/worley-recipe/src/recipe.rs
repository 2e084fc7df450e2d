//! A checked program together with the values of its inputs.

use crate::cpu::{Inputs, Lowering};
use crate::program::{DEFAULT_RELIEF, Expr, ExprKind, Field, Input, Program};
use crate::{
    Error, Image, Look, Output, Param, ParamKind, ParamValue, PixelSampler, Sampler, SourceError,
    Word, check, sources, tile,
};
use std::io;
use std::sync::Arc;
use worley::Level;

/// A parsed recipe, with its parameters, seed, phase and shape. Clones share the parsed form.
#[derive(Clone, Debug)]
pub struct Recipe {
    pub(crate) program: Arc<Program>,
    pub(crate) inputs: Inputs,
}

impl Recipe {
    /// Reads and checks a recipe. Its parameters start at their defaults. It can call the built-in
    /// looks, but reads no file: for that, see [`parse_with`](Self::parse_with).
    pub fn parse(source: &str) -> Result<Self, SourceError> {
        Self::parse_with(source, |_| Err(io::Error::other("this recipe was given no files")))
    }

    /// Like [`parse`](Self::parse), with `read` giving the text of each file that `use` or `look`
    /// names. It is asked once for each, by a path from the recipe's own folder that ends in
    /// `.worley` and has `/` between its parts. The path may be absolute or start with `..`, so a
    /// caller that takes recipes from strangers decides there what they may read.
    ///
    /// ```
    /// # use worley_recipe::Recipe;
    /// let source = r#"use "./lib/shapes.worley"; out v = twice(p.x)"#;
    /// let recipe = Recipe::parse_with(source, |path| match path {
    ///     "lib/shapes.worley" => Ok("fn twice(x) = 2 * x".to_owned()),
    ///     _ => Err(std::io::ErrorKind::NotFound.into()),
    /// })?;
    /// assert_eq!(recipe.files(), ["lib/shapes.worley"]);
    /// # Ok::<(), worley_recipe::SourceError>(())
    /// ```
    pub fn parse_with(
        source: &str,
        mut read: impl FnMut(&str) -> io::Result<String>,
    ) -> Result<Self, SourceError> {
        let program = sources::gather(source, &mut read)
            .and_then(|sources| check::check(source, &sources))
            .map_err(|error| error.located_in(source))?;
        let values = program.params.iter().map(Param::default_value).collect();
        let params = program.params.iter().enumerate();
        let images = params.filter(|(_, param)| matches!(param.kind, ParamKind::Image { .. }));
        let images = images.map(|(index, _)| (index, Image::placeholder())).collect();
        let inputs = Inputs { values, images, ..Inputs::default() };
        Ok(Self { program: Arc::new(program), inputs })
    }

    /// One of the built-in [`LOOKS`](crate::LOOKS).
    pub fn look(name: &str) -> Result<Self, Error> {
        let source = Look::named(name)?.source;
        Ok(Self::parse(source).unwrap_or_else(|error| panic!("{}", error.report(name, source))))
    }

    /// The opening comment, up to the first blank line.
    pub fn description(&self) -> &str {
        &self.program.description
    }

    /// The files that it uses, directly or not, as [`parse_with`](Self::parse_with) asked for them.
    pub fn files(&self) -> &[String] {
        &self.program.files
    }

    /// The functions that it defines or brings in with `use`, for an editor to offer.
    pub fn functions(&self) -> &[Word] {
        &self.program.functions
    }

    /// The parameters, in the order written.
    pub fn params(&self) -> &[Param] {
        &self.program.params
    }

    /// Their present values, in the same order.
    pub fn values(&self) -> &[ParamValue] {
        &self.inputs.values
    }

    fn param_index(&self, name: &str) -> Result<usize, Error> {
        let names = self.params().iter().map(|param| param.name.as_str());
        let index = names.clone().position(|known| known == name);
        index.ok_or_else(|| Error::unknown("parameter", name, names))
    }

    /// The parameter with this name.
    pub fn param(&self, name: &str) -> Result<&Param, Error> {
        Ok(&self.params()[self.param_index(name)?])
    }

    /// Sets a parameter from text, such as `8` or `#86603c`.
    pub fn set(&mut self, name: &str, text: &str) -> Result<(), Error> {
        self.set_value(name, self.param(name)?.parse(text)?)
    }

    /// Sets a parameter to a number within its range, or to a [`Color`](crate::Color).
    pub fn set_value(&mut self, name: &str, value: impl Into<ParamValue>) -> Result<(), Error> {
        let index = self.param_index(name)?;
        self.inputs.values[index] = self.params()[index].check(value.into())?;
        Ok(())
    }

    /// Gives an image parameter its picture.
    pub fn set_image(&mut self, name: &str, image: Image) -> Result<(), Error> {
        self.inputs.images.insert(self.image_index(name)?, image);
        Ok(())
    }

    /// The picture of an image parameter: [`Image::placeholder`] unless set.
    pub fn image(&self, name: &str) -> Result<&Image, Error> {
        Ok(&self.inputs.images[&self.image_index(name)?])
    }

    fn image_index(&self, name: &str) -> Result<usize, Error> {
        let index = self.param_index(name)?;
        self.params()[index].check(ParamValue::Image)?;
        Ok(index)
    }

    /// Picks another variation of the same look.
    #[must_use]
    pub fn with_seed(mut self, seed: u32) -> Self {
        self.inputs.seed = seed;
        self
    }

    /// Sets the moment of the animation, which loops from 0 to 1. Other numbers wrap into that.
    #[must_use]
    pub fn with_phase(mut self, phase: f32) -> Self {
        self.inputs.phase = crate::cpu::wrap_phase(phase);
        self
    }

    /// Gives the same look with no period, so that it never repeats. Positions are still in tiles,
    /// as `f32`: out to 1,000 tiles they are good to 1/16,000 of one, and ten times as far out, ten
    /// times as coarse. An image still repeats.
    #[must_use]
    pub fn with_endless(mut self, is_endless: bool) -> Self {
        self.inputs.is_endless = is_endless;
        self
    }

    /// Keeps cells round on an image or volume of this size, x first. A `count` spans the shorter
    /// of width and height, and the other axes get the nearest whole number of cells that fits.
    ///
    /// The shape is that of the [`tile_size`](Self::tile_size), so set the parameters first.
    #[must_use]
    pub fn with_shape(mut self, size: &[usize]) -> Self {
        let size = self.tile_size(size);
        let unit = size.iter().take(2).min().map_or(1, |&side| side.max(1));
        let ratio = |&side: &usize| side.max(1) as f32 / unit as f32;
        self.inputs.aspect = [0, 1, 2].map(|axis| size.get(axis).map_or(1.0, ratio));
        self
    }

    /// The pixels that one tile spans in an image or volume of this size: usually the size itself.
    ///
    /// A volume much thinner than a cell has no room for a whole one, and squeezing one in would wreck
    /// the look. It is a slab instead: the first slices of a tile as deep as its shorter side.
    pub fn tile_size(&self, size: &[usize]) -> Vec<usize> {
        match *size {
            [width, height, depth] if depth < width.min(height) => {
                let side = width.min(height);
                let is_slab = self.is_too_thin(depth as f32 / side as f32);
                vec![width, height, if is_slab { side } else { depth }]
            }
            _ => size.to_vec(),
        }
    }

    /// Whether one whole cell in a tile of this depth would be squeezed too much. Rounding a count
    /// distorts the cells of any tile by up to 3:2, so `cells` may be squeezed that far. `noise` and
    /// `warp` are smooth enough to bear 2:1.
    fn is_too_thin(&self, depth: f32) -> bool {
        let program = &*self.program;
        let roots = self.outputs().iter().map(|out| &program.definitions[out.definition].value);
        let mut counts = Vec::new();
        program.visit(roots, |expr| match &expr.kind {
            ExprKind::Cells(pattern) => counts.push((&pattern.count, 2.0 / 3.0)),
            ExprKind::Scatter(scatter) => counts.push((&scatter.pattern.count, 2.0 / 3.0)),
            ExprKind::Noise(pattern) | ExprKind::Warp(pattern, _) => {
                counts.push((&pattern.count, 0.5));
            }
            _ => {}
        });
        // Every frame of an animation must get the same answer.
        let cube = Inputs { phase: 0.0, aspect: [1.0; 3], ..self.inputs.clone() };
        let mut lowering = Lowering::new(cube, 3);
        lowering.define_for(program, counts.iter().map(|(count, _)| *count));
        counts.into_iter().any(|(count, least)| {
            // A stretched cell counts by its narrowest side, and rounding errors don't count.
            let across = lowering.numbers(count).into_iter().fold(1.0, f32::max);
            across * depth < 0.999 * least
        })
    }

    /// Runs on this instruction set. Every one gives the same bits.
    #[must_use]
    pub fn with_level(mut self, level: Level) -> Self {
        self.inputs.level = level;
        self
    }

    /// The seed: 0 unless set.
    pub fn seed(&self) -> u32 {
        self.inputs.seed
    }

    /// The phase: 0 unless set.
    pub fn phase(&self) -> f32 {
        self.inputs.phase
    }

    /// Whether it is [endless](Self::with_endless): not unless set.
    pub fn is_endless(&self) -> bool {
        self.inputs.is_endless
    }

    /// The tile's sides over the shorter of its width and height: all 1 unless a shape is set.
    pub fn aspect(&self) -> [f32; 3] {
        self.inputs.aspect
    }

    /// The outputs, in the order written. There is at least one.
    pub fn outputs(&self) -> &[Output] {
        &self.program.outputs
    }

    /// The output with this name.
    pub fn output(&self, name: &str) -> Result<&Output, Error> {
        let names = self.outputs().iter().map(|output| output.name.as_str());
        let found = self.outputs().iter().find(|output| output.name == name);
        found.ok_or_else(|| Error::unknown("output", name, names))
    }

    /// The output to show when none is named: `color`, or else the first.
    pub fn main_output(&self) -> &Output {
        self.output("color").unwrap_or(&self.outputs()[0])
    }

    /// The output that `set alpha` makes the opacity of the picture, from 0 to 1. Without
    /// that setting the picture is opaque, even if an output is called `alpha`.
    pub fn alpha(&self) -> Option<&Output> {
        self.program.alpha.map(|index| &self.outputs()[index])
    }

    /// Whether any output depends on the phase.
    pub fn is_animated(&self) -> bool {
        let program = &self.program;
        let roots = self.outputs().iter().map(|out| &program.definitions[out.definition].value);
        let mut animated = false;
        program.visit(roots, |expr| animated |= matches!(expr.kind, ExprKind::Input(Input::Phase)));
        animated
    }

    /// Whether any output reads a `border`, and so depends on the [normal](crate::Pixel::normal) of
    /// the surface that it is on.
    pub fn has_borders(&self) -> bool {
        let program = &self.program;
        let roots = self.outputs().iter().map(|out| &program.definitions[out.definition].value);
        let mut found = false;
        program.visit(roots, |expr| {
            found |= matches!(expr.kind, ExprKind::Field(_, Field::Border { .. }));
        });
        found
    }

    /// How strongly a picture of the look should be lit by its `height`, from 0 (the default) to 1.
    pub fn light(&self) -> f32 {
        self.setting(self.program.light.as_ref()).unwrap_or(0.0)
    }

    /// The depth that `height` spans from 0 to 1, as a fraction of the tile's shorter side.
    pub fn relief(&self) -> f32 {
        self.setting(self.program.relief.as_ref()).unwrap_or(DEFAULT_RELIEF)
    }

    fn setting(&self, value: Option<&Expr>) -> Option<f32> {
        let mut lowering = Lowering::new(self.inputs.clone(), 2);
        lowering.define_for(&self.program, value);
        Some(crate::cpu::clamp(lowering.numbers(value?)[0], 0.0, 1.0))
    }

    /// The side of the cube that the look is meant to fill, if it is meant as a volume.
    pub fn volume(&self) -> Option<usize> {
        self.program.volume
    }

    /// The dimensions that it is meant for: 3 if it is a [`volume`](Self::volume), and otherwise 2.
    pub fn dimensions(&self) -> usize {
        if self.volume().is_some() { 3 } else { 2 }
    }

    /// The work per sample, roughly, where one octave of plain cells is 1. It is at most 256.
    pub fn cost(&self) -> u32 {
        self.program.cost
    }

    /// The calls to `cells` and `scatter` that the outputs need, with functions and looks expanded. A
    /// shader compiler inlines each, so they decide how long it takes.
    pub fn searches(&self) -> usize {
        let program = &self.program;
        let roots = self.outputs().iter().map(|out| &program.definitions[out.definition].value);
        let mut count = 0;
        program.visit(roots, |expr| {
            count += usize::from(matches!(expr.kind, ExprKind::Cells(_) | ExprKind::Scatter(_)));
        });
        count
    }

    /// Compiles these outputs for positions of 2 or 3 dimensions, with the present inputs.
    pub fn sampler(&self, outputs: &[&str], dimensions: usize) -> Result<Sampler, Error> {
        let outputs: Result<Vec<_>, _> = outputs.iter().map(|name| self.output(name)).collect();
        Sampler::new(&self.program, &self.inputs, &outputs?, dimensions)
    }

    /// Like [`sampler`](Self::sampler), for the pixels of a camera that looks at a surface. Unless the
    /// recipe has its own, the output `normal` is the unit normal that `height` gives at the
    /// [`relief`](Self::relief): in tangent space in 2D, and the surface's own, bumped, in 3D.
    pub fn pixel_sampler(
        &self,
        outputs: &[&str],
        dimensions: usize,
    ) -> Result<PixelSampler, Error> {
        let find = |&name: &&str| match self.output(name) {
            Err(_) if name == "normal" => Ok(None),
            found => found.map(Some),
        };
        let outputs: Result<Vec<_>, _> = outputs.iter().map(find).collect();
        PixelSampler::new(&self.program, &self.inputs, &outputs?, dimensions)
    }

    /// One output over a tile, or a [slab](Self::tile_size), of this size, with x fastest and
    /// channels interleaved. It takes one sample per pixel, on this thread.
    pub fn render(&self, output: &str, size: &[usize]) -> Result<Vec<f32>, Error> {
        let sampler = self.clone().with_shape(size).sampler(&[output], size.len())?;
        let grid = tile(&self.tile_size(size)).chunk(vec![0; size.len()], size);
        let len = grid.len().saturating_mul(self.output(output)?.channels());
        let mut values = Vec::new();
        let too_large = |_| Error::Shape(format!("a size of {size:?} does not fit in memory"));
        values.try_reserve_exact(len).map_err(too_large)?;
        values.resize(len, 0.0);
        sampler.fill(&grid, &mut [&mut values])?;
        Ok(values)
    }
}
