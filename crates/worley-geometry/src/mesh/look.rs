//! A recipe, sampled in a model's space.

use worley_recipe::{Output, Pixel, PixelSampler, Recipe, Sampler};

use super::vector::{mix, narrow, unit};
use super::{Finish, Mesh};
use crate::Error;

/// Where the model's lowest corner is in the tile. The golden section keeps the faces of a box off
/// the walls of the lattice, whatever the number of cells.
const CORNER: f64 = 0.382;

/// Where along an edge the look is compared with a blend of its ends.
const PROBES: [f32; 3] = [0.25, 0.5, 0.75];

/// What a look gives at one place.
#[derive(Clone, Copy)]
pub(super) struct Value {
    pub color: [f32; 3],
    pub height: f32,
}

/// A position on the model, and the normal there, of any length.
type Place = [[f32; 3]; 2];

enum Sampling {
    InVolume(Box<Sampler>),
    /// For a look whose `border` is measured along the surface.
    OnSurface(Box<PixelSampler>),
}

pub(super) struct Look {
    sampling: Sampling,
    /// The outputs for the colour and the height, if they are wanted.
    outputs: [Option<Output>; 2],
    low: [f64; 3],
    tile: f64,
    /// How far from ½ the height may be before it moves a vertex by the model's whole size.
    reach: f64,
}

impl Mesh {
    fn place(&self, vertex: usize) -> Place {
        [self.positions[vertex], self.normals[vertex]]
    }

    /// The places of the vertices from `first` on.
    pub(super) fn places_from(&self, first: usize) -> Vec<Place> {
        (first..self.positions.len()).map(|vertex| self.place(vertex)).collect()
    }
}

impl Look {
    pub fn new(
        finish: &Finish,
        recipe: &Recipe,
        low: [f64; 3],
        tile: f64,
        reach: Option<f64>,
    ) -> Result<Self, Error> {
        let find = |option, name| {
            recipe.output(name).map_err(|error| Error::option(option, error.to_string()))
        };
        let color = finish
            .output
            .as_deref()
            .map_or(Ok(recipe.main_output()), |name| find("output", name))?;
        let height = reach.map(|_| find("displace", "height")).transpose()?;
        let outputs = [finish.colors.then(|| color.clone()), height.cloned()];
        let names: Vec<_> = outputs.iter().flatten().map(|output| output.name.as_str()).collect();
        let reach = reach.unwrap_or_default();
        let sampling = if recipe.has_borders() {
            Sampling::OnSurface(recipe.pixel_sampler(&names, 3)?.into())
        } else {
            Sampling::InVolume(recipe.sampler(&names, 3)?.into())
        };
        Ok(Self { sampling, outputs, low, tile, reach })
    }

    pub fn sample(&self, places: &[Place]) -> Result<Vec<Value>, Error> {
        let in_tile = |[at, _]: &Place| {
            narrow(
                [0, 1, 2].map(|axis| (f64::from(at[axis]) - self.low[axis]) / self.tile + CORNER),
            )
        };
        let channels =
            self.outputs.each_ref().map(|output| output.as_ref().map_or(0, Output::channels));
        let mut planes = channels.map(|channels| vec![0.0; channels * places.len()]);
        let wanted = planes.iter_mut().zip(channels).filter(|(_, channels)| *channels > 0);
        let mut buffers: Vec<&mut [f32]> = wanted.map(|(plane, _)| &mut plane[..]).collect();
        match &self.sampling {
            Sampling::InVolume(sampler) => {
                sampler
                    .fill_points(&places.iter().map(in_tile).collect::<Vec<_>>(), &mut buffers)?;
            }
            Sampling::OnSurface(sampler) => {
                let pixel = |place: &Place| {
                    let normal = narrow(unit(place[1].map(f64::from)));
                    Pixel { position: in_tile(place), normal, ..Pixel::default() }
                };
                sampler.fill(&places.iter().map(pixel).collect::<Vec<_>>(), &mut buffers)?;
            }
        }
        let is_wild = |height: &&f32| f64::from(**height - 0.5).abs() > self.reach;
        if let Some(height) = planes[1].iter().find(is_wild) {
            let problem = format!(
                "the recipe's height reaches {height}, which would move a vertex farther than the \
                 model is long: keep it near 0..1, as `saturate` does"
            );
            return Err(Error::option("displace", problem));
        }

        let value = |n: usize| {
            let given = &planes[0][n * channels[0]..][..channels[0]];
            let channel = |c: usize| {
                given.get(if given.len() == 1 { 0 } else { c }).map_or(0.0, |x| x.clamp(0.0, 1.0))
            };
            let height = planes[1].get(n).copied().unwrap_or(0.5);
            Value { color: [0, 1, 2].map(channel), height }
        };
        Ok((0..places.len()).map(value).collect())
    }

    /// How far the look strays, along each edge, from a blend of its ends.
    pub fn errors(
        &self,
        mesh: &Mesh,
        values: &[Value],
        edges: impl Iterator<Item = [u32; 2]> + Clone,
    ) -> Result<Vec<f32>, Error> {
        let probes = edges.clone().flat_map(|ends| {
            let [from, to] = ends.map(|end| mesh.place(end as usize));
            PROBES.map(|share| [0, 1].map(|part| mix(from[part], to[part], share)))
        });
        let found = self.sample(&probes.collect::<Vec<_>>())?;
        let error = |(ends, found): ([u32; 2], &[Value; PROBES.len()])| {
            let [from, to] = ends.map(|end| values[end as usize]);
            let strays = PROBES.iter().zip(found).flat_map(|(&share, found)| {
                // The eye sees about the square root of linear light.
                let color = mix(from.color, to.color, share);
                let [r, g, b] = [0, 1, 2].map(|c| color[c].abs().sqrt() - found.color[c].sqrt());
                [r, g, b, from.height + (to.height - from.height) * share - found.height]
            });
            // Floats with no sign order as their bits do.
            f32::from_bits(strays.map(|stray| stray.abs().to_bits()).max().unwrap_or(0))
        };
        Ok(edges.zip(found.as_chunks::<{ PROBES.len() }>().0).map(error).collect())
    }
}
