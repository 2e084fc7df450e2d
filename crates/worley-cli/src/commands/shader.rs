use std::path::{Path, PathBuf};

use anyhow::Result;
use worley::Settings;
use worley_bake::{Area, Error, Quantity};
use worley_recipe::{Image, Language, Shader};

use crate::args::{DensityArgs, PatternArgs, RecipeArgs, Suggest, numbers};
use crate::inputs::Inputs;
use crate::{file, report};

/// Print a look, or the plain noise, as shader source
#[derive(clap::Args)]
#[command(after_help = "For example: worley shader mud --lang godot -o mud.gdshaderinc")]
#[command(mut_arg("density", |density| density.conflicts_with("source")))]
#[command(mut_arg("density_box", |area| area.help("The box that it covers, in cells [default: one period, or 0,0,8,8]")))]
pub struct Args {
    /// A built-in look (see `worley looks`) or a .worley file [default: the plain noise]
    #[arg(value_name = "LOOK|FILE")]
    source: Option<PathBuf>,

    /// The file to write, or - for standard output
    #[arg(short = 'o', long = "out", value_name = "FILE", default_value = "-")]
    path: PathBuf,

    /// The language [default: by the file's extension, or else glsl]
    #[arg(long, value_name = "NAME", value_parser = Suggest(Language::NAMES.into()))]
    lang: Option<String>,

    /// Coordinates of a position: 2, 3, or for the plain noise 4 [default: 2, or 3 for a volume]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(2..=4))]
    dim: Option<u8>,

    /// What every global name starts with. Give each export in one program its own
    #[arg(long, value_name = "NAME", default_value = "worley")]
    prefix: String,

    /// Set a parameter's default, as in plates=8. Repeat it for others
    #[arg(long, value_name = "NAME=VALUE", requires = "source")]
    set: Vec<String>,

    /// Give the look no period, so that it never repeats
    #[arg(long, requires = "source")]
    endless: bool,

    /// Leave out a look's normal and its filtered form, which are most of the text
    #[arg(long, requires = "source")]
    short: bool,

    /// The look's outputs to keep [default: all]
    #[arg(long, value_name = "NAME,...", value_delimiter = ',', requires = "source")]
    output: Vec<String>,

    /// What the plain noise computes, besides the nearest point's id, offset and cell
    #[arg(long, value_name = "NAME,...", value_delimiter = ',', default_value = "f1", conflicts_with = "source",
        value_parser = Suggest(Quantity::names()))]
    value: Vec<String>,

    /// Give each of the plain noise's distances its gradient too
    #[arg(long, conflicts_with = "source")]
    slopes: bool,

    /// Repeat the plain noise after this many cells, as `worley noise --tile` does: 8, 8x4, 8x0
    #[arg(long, value_name = "CELLS", conflicts_with = "source")]
    period: Option<String>,

    #[command(flatten)]
    pattern: PatternArgs,

    #[command(flatten)]
    density: DensityArgs,
}

impl Args {
    pub fn run(&self) -> Result<()> {
        let settings = self.pattern.settings()?;
        let shader = match &self.source {
            Some(source) => self.look(source, settings)?,
            None => self.noise(settings)?,
        };
        let text = shader.with_prefix(&self.prefix).map_err(|error| match error {
            worley_recipe::Error::Value { problem, .. } => Error::option("prefix", problem),
            other => other.into(),
        })?;
        let text = text.source(self.language()?);
        file::write(&self.path, |out| Ok(out.write_all(text.as_bytes())?))
    }

    fn language(&self) -> Result<Language, Error> {
        if let Some(name) = &self.lang {
            return name
                .parse::<Language>()
                .map_err(|error| Error::option("lang", error.to_string()));
        }
        let mut named = Language::ALL
            .into_iter()
            .filter(|language| file::has_extension(&self.path, language.extension()));
        Ok(named.next().unwrap_or_default())
    }

    fn look(&self, source: &Path, settings: Settings) -> Result<Shader> {
        let mut own = Settings::OPTIONS
            .iter()
            .map(|option| option.name)
            .filter(|name| !["seed", "phase"].contains(name));
        if let Some(name) = own.find(|name| settings.get(name) != Settings::default().get(name)) {
            return Err(
                Error::option(name, "is for the plain noise: change a look with --set").into()
            );
        }
        let inputs = Inputs::default();
        let phase = settings.phase.unwrap_or_default();
        let recipe =
            RecipeArgs::new(source.into(), self.set.clone(), settings.seed, phase, self.endless)
                .load(&inputs)?;
        inputs.keep_apart(&self.path)?;
        let is_given =
            |name: &&str| recipe.image(name).is_ok_and(|image| *image != Image::placeholder());
        for name in recipe.params().iter().map(|param| param.name.as_str()).filter(is_given) {
            report::note(format_args!(
                "note: a shader holds no picture: bind `{name}` as a texture"
            ));
        }
        let dimensions = self.dim.map_or(recipe.dimensions(), usize::from);
        let shader = match &self.output[..] {
            [] => Shader::look(&recipe, dimensions),
            names => Shader::outputs(
                &recipe,
                &names.iter().map(String::as_str).collect::<Vec<_>>(),
                dimensions,
            ),
        };
        let option = if dimensions == 4 { "dim" } else { "output" };
        let shader = shader.map_err(|error| Error::option(option, error.to_string()))?;
        Ok(if self.short { shader.without_surface() } else { shader })
    }

    fn noise(&self, mut settings: Settings) -> Result<Shader> {
        let dimensions = self.dim.map_or(2, usize::from);
        if let Some(text) = &self.period {
            match numbers("period", text, &['x', 'X', '×'])?[..] {
                [cells] => settings.period[..dimensions].fill(cells),
                ref cells if cells.len() == dimensions => {
                    settings.period[..dimensions].copy_from_slice(cells)
                }
                _ => {
                    return Err(Error::option(
                        "period",
                        format!("must be 1 or {dimensions} numbers, not {text:?}"),
                    )
                    .into());
                }
            }
        }
        let (mut values, mut identities) = (Vec::new(), Vec::new());
        for name in &self.value {
            match name.trim().parse()? {
                Quantity::Value(value) => values.push(value),
                // It is always there.
                Quantity::Id => {}
                other => identities.extend(other.identity()),
            }
        }
        let area = match settings.period {
            [x, y, ..] if x > 0 && y > 0 => {
                Area { cells: vec![x.into(), y.into()], ..Area::default() }
            }
            _ => Area::default(),
        };
        let density = self.density.load(&area, &self.path)?;

        let pattern = settings.build().map_err(Error::from)?;
        let shader = Shader::noise(&pattern, &values, dimensions);
        let mut shader = shader
            .and_then(|shader| shader.with_identities(&identities))
            .map_err(blame("value"))?;
        if self.slopes {
            shader = shader.with_slopes().map_err(blame("slopes"))?;
        }
        if let Some(density) = density {
            shader = shader.with_density(&density).map_err(blame("density"))?;
            let [least, most] = density.range();
            report::note(format_args!(
                "note: a shader holds no picture: bind `{}_image_density` as a texture of floats, \
                 whose red is the points to a cell, from {least} to {most}",
                self.prefix
            ));
        }
        Ok(shader)
    }
}

/// Lays a refusal to `option`, unless the engine has named another.
fn blame(option: &'static str) -> impl Fn(worley_recipe::Error) -> Error {
    move |error| match error {
        worley_recipe::Error::Engine(error) => error.into(),
        worley_recipe::Error::Value { problem, .. } => Error::option(option, problem),
        other => other.into(),
    }
}
