//! `--gpu`: the baker's bands, computed by `worley-gpu`.

use worley::{Graded, Grid, Worley};
use worley_bake::{Device, Error, Fill, Planes, Quantity};
use worley_gpu::Field;
use worley_gpu::wgpu::DeviceType;
use worley_recipe::Recipe;

use crate::report;

pub struct Gpu(worley_gpu::Gpu);

impl Gpu {
    pub fn open() -> Result<Self, worley_gpu::Error> {
        let gpu = worley_gpu::Gpu::new()?;
        let adapter = gpu.device().adapter_info();
        if adapter.device_type == DeviceType::Cpu {
            report::note(format_args!(
                "note: {} only imitates a GPU, so --gpu is slower here",
                adapter.name
            ));
        }
        Ok(Self(gpu))
    }
}

fn failed(error: worley_gpu::Error) -> Error {
    Error::Sampling(error.into())
}

impl Device for Gpu {
    fn noise(&self, worley: &Worley, quantity: Quantity, grid: &Grid) -> Result<Planes, Error> {
        self.graded_noise(&(*worley).into(), quantity, grid)
    }

    fn graded_noise(
        &self,
        graded: &Graded,
        quantity: Quantity,
        grid: &Grid,
    ) -> Result<Planes, Error> {
        let mut field = match (quantity, quantity.identity()) {
            (Quantity::Value(value), _) => Field::noise(graded.pattern(), value),
            (Quantity::Slope(value, axis), _) => Field::slope(graded.pattern(), value, axis),
            (_, Some(identity)) => Field::identity(graded.pattern(), identity),
            _ => return Err(Error::option("gpu", format!("can't compute {quantity}"))),
        };
        if let Some(density) = graded.density() {
            field = field.with_density(density);
        }
        if quantity.identity().is_some() {
            let mut ids = vec![0; grid.len()];
            self.0.read(&field, grid, &mut ids).map_err(failed)?;
            return Ok(Planes::Ids(ids));
        }
        let mut values = vec![0.0; grid.len()];
        self.0.read(&field, grid, &mut values).map_err(failed)?;
        Ok(Planes::Floats(vec![values]))
    }

    fn recipe(&self, recipe: &Recipe, outputs: &[&str], _: usize) -> Result<Box<Fill<'_>>, Error> {
        let field = Field::recipe(recipe, outputs).map_err(failed)?;
        Ok(Box::new(move |grid, buffers| {
            let mut samples = vec![0.0; grid.len() * field.channels()];
            self.0.read(&field, grid, &mut samples).map_err(failed)?;
            // The GPU interleaves the outputs, and the baker wants a buffer for each.
            let mut first = 0;
            for buffer in buffers {
                let width = buffer.len() / grid.len();
                for (to, from) in buffer.chunks_mut(width).zip(samples.chunks(field.channels())) {
                    to.copy_from_slice(&from[first..first + width]);
                }
                first += width;
            }
            Ok(())
        }))
    }
}
