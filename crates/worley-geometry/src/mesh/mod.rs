//! Triangle meshes: reading them, putting a look on them, and writing them.

mod amount;
mod finish;
mod look;
mod normals;
mod read;
mod subdivide;
mod vector;
mod weld;
mod write;

use std::{fmt, path::Path};

use crate::Error;

pub use amount::Amount;
pub use finish::Finish;

/// Triangles that share their vertices.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    /// Where each vertex is.
    pub positions: Vec<[f32; 3]>,
    /// Indices into `positions`, anticlockwise as seen from outside.
    pub triangles: Vec<[u32; 3]>,
    /// Linear RGB from 0 to 1, for each vertex or for none.
    pub colors: Vec<[f32; 3]>,
    /// A unit vector for each vertex, or for none: faces are then shaded flat.
    pub normals: Vec<[f32; 3]>,
}

/// A kind of mesh file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MeshFormat {
    /// Wavefront OBJ, which is only read.
    Obj,
    /// STL, which holds no colours. It is read as ASCII or binary, and written as binary.
    Stl,
    /// PLY. It is read as ASCII or binary, and written as binary.
    Ply,
    /// Binary glTF 2.0.
    Glb,
}

/// Why a file or some arrays are not a mesh.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MeshError(String);

impl fmt::Display for MeshError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for MeshError {}

fn refuse<T>(problem: impl Into<String>) -> Result<T, MeshError> {
    Err(MeshError(problem.into()))
}

impl MeshFormat {
    /// The format that a file's name says that it has.
    ///
    /// # Errors
    /// If that is none of these.
    pub fn of_input(path: &Path) -> Result<Self, MeshError> {
        match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "obj" => Ok(Self::Obj),
            "stl" => Ok(Self::Stl),
            "ply" => Ok(Self::Ply),
            "glb" => Ok(Self::Glb),
            "" => refuse("its name must end in .obj, .stl, .ply or .glb"),
            other => refuse(format!(".{other} is not read: export it as .obj, .stl, .ply or .glb")),
        }
    }

    /// The format to write a file of this name in.
    ///
    /// # Errors
    /// If there is none.
    pub fn of_output(path: &Path) -> Result<Self, Error> {
        Self::of_input(path).ok().filter(|&format| format != Self::Obj).ok_or_else(Self::unwritable)
    }

    fn unwritable() -> Error {
        Error::option("out", "a mesh's name must end in .glb, .ply or .stl")
    }
}

impl Mesh {
    /// The most triangles that a mesh may have.
    pub const MAX_TRIANGLES: usize = 20_000_000;
    /// The longest file that is read.
    pub const MAX_BYTES: u64 = 1 << 30;

    /// Joins triangles into a surface: wherever edges are open, vertices in the same place become
    /// one. Triangles that this leaves without three corners, and unused vertices, are dropped.
    ///
    /// # Errors
    /// If there are no triangles or too many, an index is out of range, a coordinate is not finite,
    /// or the model is so far from the origin that `f32` can't hold its detail.
    pub fn new(positions: Vec<[f32; 3]>, triangles: Vec<[u32; 3]>) -> Result<Self, MeshError> {
        let mut mesh = Self { positions, triangles, ..Self::default() };
        mesh.check()?;
        weld::weld(&mut mesh);
        mesh.check()?;
        Ok(mesh)
    }

    fn check(&self) -> Result<(), MeshError> {
        let (count, limit, vertices) =
            (self.triangles.len(), Self::MAX_TRIANGLES, self.positions.len());
        if count == 0 {
            return refuse("it has no faces, and points or lines have no surface");
        } else if count > limit {
            return refuse(format!("it has {count} triangles, and the limit is {limit}"));
        }
        for &index in self.triangles.as_flattened() {
            match self.positions.get(index as usize) {
                None => {
                    return refuse(format!(
                        "a face names vertex {index}, but there are {vertices}, from 0"
                    ));
                }
                Some(at) if !at.iter().all(|x| x.is_finite()) => {
                    return refuse(format!("a vertex is at {at:?}, which is no place"));
                }
                Some(_) => {}
            }
        }
        let bounds = self.bounds();
        if bounds.size == 0.0 {
            return refuse("all its vertices are in one place");
        } else if bounds.size > 1e30 {
            return refuse("it is over 1e30 across");
        } else if bounds.farthest > 2000.0 * bounds.size {
            let Bounds { size, farthest, .. } = bounds;
            let [size, farthest] = [size, farthest].map(|length| length as f32);
            return refuse(format!(
                "it is {size} across and {farthest} from the origin, too far for 32-bit floats: centre it"
            ));
        }
        Ok(())
    }

    fn bounds(&self) -> Bounds {
        let (mut low, mut high) = ([f64::MAX; 3], [f64::MIN; 3]);
        for &index in self.triangles.as_flattened() {
            for (axis, at) in self.positions[index as usize].map(f64::from).into_iter().enumerate()
            {
                low[axis] = if at < low[axis] { at } else { low[axis] };
                high[axis] = if at > high[axis] { at } else { high[axis] };
            }
        }
        let largest =
            |all: &[f64]| all.iter().map(|x| x.abs()).max_by(f64::total_cmp).unwrap_or(0.0);
        let size = largest(&[0, 1, 2].map(|axis| high[axis] - low[axis]));
        Bounds { low, size, farthest: largest([low, high].as_flattened()) }
    }

    /// Numbers the vertices in the order of their first use, and drops the others.
    fn compact(&mut self) {
        let (mut numbers, mut order) = (vec![u32::MAX; self.positions.len()], Vec::new());
        for index in self.triangles.as_flattened_mut() {
            let number = &mut numbers[*index as usize];
            if *number == u32::MAX {
                *number = order.len() as u32;
                order.push(*index as usize);
            }
            *index = *number;
        }
        for values in [&mut self.positions, &mut self.colors, &mut self.normals] {
            *values = order.iter().filter_map(|&index| values.get(index).copied()).collect();
        }
    }
}

struct Bounds {
    low: [f64; 3],
    /// The longest side.
    size: f64,
    /// The largest coordinate, of either sign.
    farthest: f64,
}

/// The distinct edges of some triangles, and for each triangle those that leave its corners.
fn edges(triangles: &[[u32; 3]]) -> (Vec<[u32; 2]>, Vec<[u32; 3]>) {
    let mut uses: Vec<(u64, u32)> = Vec::with_capacity(3 * triangles.len());
    for &[a, b, c] in triangles {
        for (from, to) in [(a, b), (b, c), (c, a)] {
            uses.push((u64::from(from.min(to)) << 32 | u64::from(from.max(to)), uses.len() as u32));
        }
    }
    uses.sort_unstable_by_key(|&(ends, _)| ends);
    let (mut edges, mut sides) = (Vec::new(), vec![[0; 3]; triangles.len()]);
    for same in uses.chunk_by(|a, b| a.0 == b.0) {
        same.iter()
            .for_each(|&(_, side)| sides.as_flattened_mut()[side as usize] = edges.len() as u32);
        edges.push([(same[0].0 >> 32) as u32, same[0].0 as u32]);
    }
    (edges, sides)
}
