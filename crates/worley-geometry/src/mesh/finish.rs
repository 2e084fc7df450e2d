//! A look on a surface, as colours and displacement.

use std::cell::Cell;

use worley_bake::Work;
use worley_recipe::Recipe;

use super::look::Look;
use super::subdivide::subdivide;
use super::vector::{between, length, narrow, unit};
use super::{Amount, Mesh, weld};
use crate::Error;

/// In tiles: longer edges could step over a feature, and shorter ones are never split.
const LONGEST_EDGE: f64 = 1.0 / 32.0;
const SHORTEST_EDGE: f64 = 1.0 / 400.0;

/// By how much of their range the colour or the height may stray from an edge's straight line.
const TOLERANCE: f32 = 0.02;

/// How many vertices or edges a thread takes at a time.
const JOB: usize = 8192;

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
    /// If an option is out of range, the recipe lacks an output, its height would move a vertex by
    /// more than the model's size, or [`Mesh::new`] refuses the model.
    pub fn apply(&self, recipe: &Recipe, model: &Mesh, work: Work) -> Result<(Mesh, bool), Error> {
        model.check()?;
        let bounds = model.bounds();
        let (tile, depth) = self.lengths(bounds.size)?;
        let reach = (depth != 0.0).then(|| bounds.size / depth.abs());
        let look = Look::new(self, recipe, bounds.low, tile, reach)?;
        // Progress is the share of the budget that is spent, whichever jobs are running.
        let done = Cell::new(0.0);
        let work = Work { progress: &|_| (work.progress)(done.get()), ..work };
        let (positions, triangles) = (model.positions.clone(), model.triangles.clone());
        let mut mesh = Mesh { positions, triangles, ..Mesh::default() };
        mesh.find_normals();
        let has_creases = mesh.has_creases();
        let span = |mesh: &Mesh, [a, b]: [u32; 2]| {
            length(between(mesh.positions[a as usize], mesh.positions[b as usize]))
        };

        if has_creases && (depth != 0.0 || recipe.has_borders()) {
            // Flat faces then move straight out, and turn only in a band that is too wide to fold.
            // A `border` is measured along them too.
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
            done.set((0.9 * mesh.triangles.len() as f64 / self.triangles.max(1) as f64).min(0.9));
            values.extend(in_jobs(work, &mesh.places_from(values.len()), |at| look.sample(at))?);
            in_jobs(work, edges, |edges| {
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
        values.extend(in_jobs(work, &mesh.places_from(values.len()), |at| look.sample(at))?);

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

    /// What its user should be told: that the vertices' colours leave out the recipe's alpha.
    pub fn notes(&self, recipe: &Recipe) -> Vec<String> {
        let note = "a mesh's vertex colours are opaque: for `set alpha`, bake a material";
        recipe.alpha().filter(|_| self.colors).map(|_| note.to_owned()).into_iter().collect()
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
