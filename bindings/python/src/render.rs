//! A recipe's outputs as arrays: over a tile, or at given positions.

use numpy::PyReadonlyArray2;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use worley_bake::{Cpu, Render};
use worley_recipe::Output;

use crate::arguments::{self, optional};
use crate::arrays::{Target, empty};
use crate::error::Result;
use crate::options::apply;
use crate::recipes::{RecipeArguments, outputs, warn};
use crate::work::{Buffer, Job};

/// The least cost of a sample. It keeps a part's planes in the cache.
const LEAST_COST: usize = 128;

/// Python has its own forms of `size` and `output`.
#[pyfunction]
pub fn render<'py>(
    recipe: RecipeArguments,
    shape: &Bound<'py, PyAny>,
    output: &Bound<PyAny>,
    options: &Bound<PyDict>,
    threads: &Bound<PyAny>,
) -> Result<Bound<'py, PyDict>> {
    let py = shape.py();
    let mut render = apply(apply(Render::new(recipe.recipe()?), options)?, recipe.keywords())?;
    let size = match optional(shape, arguments::size)? {
        Some(size) if size.contains(&0) => size,
        Some(size) => {
            // Past the limits of a render, say first if the shape could never fit in memory.
            let sides: Vec<usize> = size.iter().rev().copied().collect();
            let refuse = |error| empty::<f32>(py, &sides).err().unwrap_or(error);
            render.size = arguments::bake_size(shape).map_err(refuse)?;
            render.whole_size()?.to_vec()
        }
        None => render.whole_size()?.to_vec(),
    };
    let shape: Vec<usize> = size.iter().rev().copied().collect();

    let (recipe, outputs) = (&render.recipe, outputs(&render.recipe, output)?);
    let names: Vec<&str> = outputs.iter().map(|output| output.name.as_str()).collect();
    let sample = render.outputs(&names, &Cpu)?;

    let mut targets = targets(py, &outputs, &shape)?;
    let passes = render.antialias.map_or(4, |side| side.pow(size.len() as u32));
    let cost = (recipe.cost() as usize * passes).max(LEAST_COST);
    let buffers = targets.iter_mut().map(Target::buffer).collect();
    Job::new(&size, cost, arguments::threads(threads)?).run(py, buffers, |region, buffers| {
        for (planes, buffer) in sample(&(*region).into())?.iter().zip(buffers) {
            let pixels = floats(buffer);
            for (channel, plane) in planes.iter().enumerate() {
                let pixels = pixels.chunks_exact_mut(planes.len());
                pixels.zip(plane).for_each(|(pixel, &value)| pixel[channel] = value);
            }
        }
        Ok(())
    })?;

    if !size.contains(&0) {
        for note in render.seams(&names)? {
            warn(py, note)?;
        }
    }
    by_name(py, &names, targets)
}

/// `positions` has a row for each sample of `shape`.
#[pyfunction]
pub fn render_at<'py>(
    recipe: RecipeArguments,
    positions: PyReadonlyArray2<'py, f32>,
    shape: Vec<usize>,
    output: &Bound<PyAny>,
    threads: &Bound<PyAny>,
) -> Result<Bound<'py, PyDict>> {
    let (py, recipe) = (positions.py(), recipe.recipe()?);
    let (rows, dimensions) = positions.as_array().dim();
    let coordinates = positions.as_slice().map_err(PyErr::from)?;
    let outputs = outputs(&recipe, output)?;
    let names: Vec<&str> = outputs.iter().map(|output| output.name.as_str()).collect();
    let sampler = recipe.sampler(&names, dimensions)?;

    let mut targets = targets(py, &outputs, &shape)?;
    let job =
        Job::new(&[rows], LEAST_COST * recipe.cost().max(1) as usize, arguments::threads(threads)?);
    job.run(py, targets.iter_mut().map(Target::buffer).collect(), |part, buffers| {
        let at = &coordinates[part.first * dimensions..][..part.samples() * dimensions];
        let mut buffers: Vec<&mut [f32]> = buffers.iter_mut().map(floats).collect();
        match dimensions {
            2 => Ok(sampler.fill_points(at.as_chunks::<2>().0, &mut buffers)?),
            _ => Ok(sampler.fill_points(at.as_chunks::<3>().0, &mut buffers)?),
        }
    })?;
    by_name(py, &names, targets)
}

/// An array for each output, with any channels as its last axis.
fn targets<'py>(py: Python<'py>, outputs: &[&Output], shape: &[usize]) -> Result<Vec<Target<'py>>> {
    let target = |output: &&Output| {
        let channels = Some(output.channels()).filter(|&channels| channels > 1);
        Target::floats(py, &[shape, channels.as_slice()].concat(), None)
    };
    outputs.iter().map(target).collect()
}

fn floats<'a>(buffer: &'a mut Buffer) -> &'a mut [f32] {
    let Buffer::Floats(floats) = buffer else { unreachable!("outputs are floats") };
    floats
}

fn by_name<'py>(
    py: Python<'py>,
    names: &[&str],
    targets: Vec<Target<'py>>,
) -> Result<Bound<'py, PyDict>> {
    let maps = PyDict::new(py);
    for (name, target) in names.iter().zip(targets) {
        maps.set_item(name, target.finish()?)?;
    }
    Ok(maps)
}
