use worley::{Graded, Grid, Samples, Worley};
use worley_recipe::Recipe;

use crate::{Error, Planes, Quantity};

/// Evaluates a recipe on a grid, into a buffer for each output with its channels interleaved.
pub type Fill<'a> = dyn Fn(&Grid, &mut [&mut [f32]]) -> Result<(), Error> + 'a;

/// What computes the samples. It is called from several threads, a band at a time.
pub trait Device: Sync {
    /// The raw `quantity` at the samples of `grid`.
    fn noise(&self, worley: &Worley, quantity: Quantity, grid: &Grid) -> Result<Planes, Error>;

    /// As [`noise`](Self::noise), for a pattern that may have a density. By default one is refused.
    fn graded_noise(
        &self,
        pattern: &Graded,
        quantity: Quantity,
        grid: &Grid,
    ) -> Result<Planes, Error> {
        match pattern.density() {
            None => self.noise(pattern.pattern(), quantity, grid),
            Some(_) => Err(Error::option("density", "this device can't compute it")),
        }
    }

    /// Prepares `outputs` of `recipe`. Every band asks anew, so keep whatever is slow to make.
    fn recipe(
        &self,
        recipe: &Recipe,
        outputs: &[&str],
        dimensions: usize,
    ) -> Result<Box<Fill<'_>>, Error>;

    /// Whether the baker may run recipes on the CPU itself, which it can do at any points. Other
    /// devices compute only grids, so they make no spheres, and take as many samples in every pixel.
    fn is_cpu(&self) -> bool {
        false
    }
}

/// The engine itself.
#[derive(Clone, Copy, Debug)]
pub struct Cpu;

impl Cpu {
    pub(crate) fn search(
        pattern: &Graded,
        quantity: Quantity,
        samples: Samples,
        count: usize,
    ) -> Result<Planes, Error> {
        let is_id = quantity.identity().is_some();
        let (mut floats, mut ids) =
            if is_id { (Vec::new(), zeros(count)?) } else { (zeros(count)?, Vec::new()) };
        pattern.fill_many(samples, &mut [quantity.output(&mut floats, &mut ids)])?;
        Ok(if is_id { Planes::Ids(ids) } else { Planes::Floats(vec![floats]) })
    }
}

fn zeros<T: Clone + Default>(count: usize) -> Result<Vec<T>, Error> {
    let mut zeros = Vec::new();
    zeros.try_reserve_exact(count).map_err(|error| Error::Sampling(error.into()))?;
    zeros.resize(count, T::default());
    Ok(zeros)
}

impl Device for Cpu {
    fn noise(&self, worley: &Worley, quantity: Quantity, grid: &Grid) -> Result<Planes, Error> {
        self.graded_noise(&(*worley).into(), quantity, grid)
    }

    fn graded_noise(
        &self,
        pattern: &Graded,
        quantity: Quantity,
        grid: &Grid,
    ) -> Result<Planes, Error> {
        Self::search(pattern, quantity, grid.into(), grid.len())
    }

    fn recipe(
        &self,
        recipe: &Recipe,
        outputs: &[&str],
        dimensions: usize,
    ) -> Result<Box<Fill<'_>>, Error> {
        let sampler = recipe.sampler(outputs, dimensions)?;
        Ok(Box::new(move |grid, buffers| Ok(sampler.fill(grid, buffers)?)))
    }

    fn is_cpu(&self) -> bool {
        true
    }
}
