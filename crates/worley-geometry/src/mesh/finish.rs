//! A look on a surface, as colours and displacement.

use std::str::FromStr;

use worley_bake::{Error, Work};
use worley_recipe::{Output, Recipe, Sampler};

use super::subdivide::subdivide;
use super::vector::{between, length, mix, narrow, unit};
use super::{Mesh, weld};

/// Where the model's lowest corner is in the tile. The golden section keeps the faces of a box off
/// the walls of the lattice, whatever the number of cells.
const CORNER: f64 = 0.382;

/// In tiles: longer edges could step over a feature, and shorter ones are never split.
const LONGEST_EDGE: f64 = 1.0 / 32.0;
const SHORTEST_EDGE: f64 = 1.0 / 400.0;

/// By how much of their range the colour or the height may stray from an edge's straight line.
const TOLERANCE: f32 = 0.02;

/// Where along an edge that is tested.
const PROBES: [f32; 3] = [0.25, 0.5, 0.75];

/// How many vertices or edges a thread takes at a time.
const JOB: usize = 8192;

/// A length on a model.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Amount {
    /// In the model's own units.
    Units(f64),
    /// In hundredths of its longest side.
    Percent(f64),
}

impl Amount {
    fn units(self, size: f64) -> f64 {
        match self {
            Self::Units(units) => units,
            Self::Percent(percent) => percent / 100.0 * size,
        }
    }
}

/// Reads `0.5` or `2%`.
impl FromStr for Amount {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let amount = match text.trim().strip_suffix('%') {
            Some(percent) => percent.trim().parse().map(Self::Percent),
            None => text.trim().parse().map(Self::Units),
        };
        amount.map_err(|_| {
            "must be in the model's own units, as 0.5, or a share of its size, as 2%".into()
        })
    }
}

/// How a look is put on a model.
#[derive(Clone, Debug, PartialEq)]
pub struct Finish {
    /// The size of one tile of the look.
    pub scale: Amount,
    /// The depth that `height` spans from 0 to 1. The surface stays where the height is ½.
    pub displace: Option<Amount>,
    /// Whether to colour the vertices. Without, only the displacement asks for triangles.
    pub colors: bool,
    /// The output that colours them, if not the main one.
    pub output: Option<String>,
    /// Subdivision stops at this many triangles.
    pub triangles: usize,
}

impl Default for Finish {
    fn default() -> Self {
        let scale = Amount::Percent(100.0);
        Self { scale, displace: None, colors: true, output: None, triangles: 1_000_000 }
    }
}

impl Finish {
    /// Subdivides the model where the look changes, and samples the look in 3D at each vertex.
    /// Also says whether the look had more detail than `triangles` allows.
    ///
    /// # Errors
    /// If an option is out of range, the recipe lacks an output, or [`Mesh::new`] refuses the model.
    pub fn apply(&self, recipe: &Recipe, model: &Mesh, work: Work) -> Result<(Mesh, bool), Error> {
        model.check().map_err(|error| Error::Sampling(error.into()))?;
        let bounds = model.bounds();
        let (tile, depth) = self.lengths(bounds.size)?;
        let look = Look::new(self, recipe, bounds.low, tile, depth != 0.0)?;
        let quiet = Work { progress: &|_| (), ..work };
        let (positions, triangles) = (model.positions.clone(), model.triangles.clone());
        let mut mesh = Mesh { positions, triangles, ..Mesh::default() };
        mesh.find_normals();
        let has_creases = mesh.has_creases();
        let span = |mesh: &Mesh, [a, b]: [u32; 2]| {
            length(between(mesh.positions[a as usize], mesh.positions[b as usize]))
        };

        if has_creases && depth != 0.0 {
            // Flat faces then move straight out, and turn only in a band that is too wide to fold.
            let band = (4.0 * depth.abs()).max(tile / 16.0);
            let urgency = |span: f64| if span > band { (span / band) as f32 } else { 0.0 };
            subdivide(&mut mesh, self.triangles, &mut |mesh, edges| {
                Ok(edges.iter().map(|&edge| urgency(span(mesh, edge))).collect())
            })?;
            mesh.find_normals();
        }

        let shortest = (SHORTEST_EDGE * tile).max(16.0 * f64::from(f32::EPSILON) * bounds.farthest);
        let mut values = Vec::new();
        let is_limited = subdivide(&mut mesh, self.triangles, &mut |mesh, edges| {
            (work.progress)(
                (0.9 * mesh.triangles.len() as f64 / self.triangles.max(1) as f64).min(0.9),
            );
            values.extend(in_jobs(quiet, &mesh.positions[values.len()..], |at| look.sample(at))?);
            in_jobs(quiet, edges, |edges| {
                let spans: Vec<_> = edges.iter().map(|&edge| span(mesh, edge)).collect();
                let is_open = |n: &usize| spans[*n] > shortest && spans[*n] <= LONGEST_EDGE * tile;
                let open: Vec<_> = (0..edges.len()).filter(is_open).collect();
                let errors = look.errors(mesh, &values, open.iter().map(|&n| edges[n]))?;
                let mut urgency: Vec<_> = spans
                    .iter()
                    .map(|&span| if span > shortest { (span / tile) as f32 } else { 0.0 })
                    .collect();
                for (n, error) in open.into_iter().zip(errors) {
                    urgency[n] *= if error > TOLERANCE { error.min(1.0) } else { 0.0 };
                }
                Ok(urgency)
            })
        })?;
        values.extend(in_jobs(quiet, &mesh.positions[values.len()..], |at| look.sample(at))?);

        for ((at, normal), value) in mesh.positions.iter_mut().zip(&mut mesh.normals).zip(&values) {
            let (direction, rise) =
                (unit(normal.map(f64::from)), f64::from(value.height - 0.5) * depth);
            *at = narrow([0, 1, 2].map(|axis| f64::from(at[axis]) + direction[axis] * rise));
            *normal = narrow(direction);
        }
        weld::keep_apart(&mut mesh, if depth == 0.0 { model.positions.len() } else { 0 });
        if depth != 0.0 {
            mesh.find_normals();
        } else if has_creases {
            mesh.normals.clear();
        }
        mesh.normals
            .iter_mut()
            .filter(|normal| **normal == [0.0; 3])
            .for_each(|normal| normal[1] = 1.0);
        mesh.colors = values.iter().filter(|_| self.colors).map(|value| value.color).collect();
        mesh.compact();
        Ok((mesh, is_limited))
    }

    /// The size of a tile and the depth of the displacement, in the units of a model of this size.
    fn lengths(&self, size: f64) -> Result<(f64, f64), Error> {
        let (tile, depth) = (self.scale.units(size), self.displace.map_or(0.0, |a| a.units(size)));
        let refuse = |name, range: &str, given: f64| {
            let (size, given) = (size as f32, given as f32);
            Err(Error::option(
                name,
                format!("must be {range} the model's size, which is {size}, not {given}"),
            ))
        };
        if !(0.999e-2..=100.001).contains(&(tile / size)) {
            return refuse("scale", "from 0.01 to 100 times", tile);
        } else if !(-size..=size).contains(&depth) {
            return refuse("displace", "no more than", depth);
        } else if self.triangles > Mesh::MAX_TRIANGLES {
            let problem =
                format!("must be at most {}, not {}", Mesh::MAX_TRIANGLES, self.triangles);
            return Err(Error::option("triangles", problem));
        } else if !self.colors && depth == 0.0 {
            return Err(Error::option(
                "displace",
                "is needed, or nothing would change: STL holds no colours",
            ));
        }
        Ok((tile, depth))
    }
}

/// Maps `items` piece by piece, on every thread.
fn in_jobs<T: Sync, U: Send>(
    work: Work,
    items: &[T],
    map: impl Fn(&[T]) -> Result<Vec<U>, Error> + Sync,
) -> Result<Vec<U>, Error> {
    let (jobs, mut results) =
        (items.chunks(JOB).collect::<Vec<_>>(), Vec::with_capacity(items.len()));
    work.in_order(
        jobs.len(),
        |job| map(jobs[job]),
        |mut part| {
            results.append(&mut part);
            Ok(())
        },
    )?;
    Ok(results)
}

/// What a look gives at one place.
#[derive(Clone, Copy)]
struct Value {
    color: [f32; 3],
    height: f32,
}

struct Look {
    sampler: Sampler,
    /// The outputs for the colour and the height, if they are wanted.
    outputs: [Option<Output>; 2],
    low: [f64; 3],
    tile: f64,
}

impl Look {
    fn new(
        finish: &Finish,
        recipe: &Recipe,
        low: [f64; 3],
        tile: f64,
        displaces: bool,
    ) -> Result<Self, Error> {
        let find = |option, name| {
            recipe.output(name).map_err(|error| Error::option(option, error.to_string()))
        };
        let color = finish
            .output
            .as_deref()
            .map_or(Ok(recipe.main_output()), |name| find("output", name))?;
        let height = displaces.then(|| find("displace", "height")).transpose()?;
        let outputs = [finish.colors.then(|| color.clone()), height.cloned()];
        let names: Vec<_> = outputs.iter().flatten().map(|output| output.name.as_str()).collect();
        Ok(Self { sampler: recipe.sampler(&names, 3)?, outputs, low, tile })
    }

    fn sample(&self, positions: &[[f32; 3]]) -> Result<Vec<Value>, Error> {
        let in_tile = |at: &[f32; 3]| {
            narrow(
                [0, 1, 2].map(|axis| (f64::from(at[axis]) - self.low[axis]) / self.tile + CORNER),
            )
        };
        let channels =
            self.outputs.each_ref().map(|output| output.as_ref().map_or(0, Output::channels));
        let mut planes = channels.map(|channels| vec![0.0; channels * positions.len()]);
        let wanted = planes.iter_mut().zip(channels).filter(|(_, channels)| *channels > 0);
        let mut buffers: Vec<&mut [f32]> = wanted.map(|(plane, _)| &mut plane[..]).collect();
        self.sampler
            .fill_points(&positions.iter().map(in_tile).collect::<Vec<_>>(), &mut buffers)?;

        let value = |n: usize| {
            let given = &planes[0][n * channels[0]..][..channels[0]];
            let channel = |c: usize| {
                given.get(if given.len() == 1 { 0 } else { c }).map_or(0.0, |x| x.clamp(0.0, 1.0))
            };
            // A height far out of range is a mistake, which must not fling a vertex to infinity.
            let height = planes[1].get(n).map_or(0.5, |height| height.clamp(-100.0, 100.0));
            Value { color: [0, 1, 2].map(channel), height }
        };
        Ok((0..positions.len()).map(value).collect())
    }

    /// How far the look strays, along each edge, from a blend of its ends.
    fn errors(
        &self,
        mesh: &Mesh,
        values: &[Value],
        edges: impl Iterator<Item = [u32; 2]> + Clone,
    ) -> Result<Vec<f32>, Error> {
        let probes = edges.clone().flat_map(|ends| {
            let [from, to] = ends.map(|end| mesh.positions[end as usize]);
            PROBES.map(|share| mix(from, to, share))
        });
        let found = self.sample(&probes.collect::<Vec<_>>())?;
        let error = |(ends, found): ([u32; 2], &[Value])| {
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
        Ok(edges.zip(found.chunks_exact(PROBES.len())).map(error).collect())
    }
}
