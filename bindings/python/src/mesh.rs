//! Looks on meshes.

use std::path::PathBuf;

use numpy::{Element, PyReadonlyArray2};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use worley_geometry::{Amount, Finish, Mesh, MeshFormat};

use crate::arguments::{self, number, optional, text, whole};
use crate::error::{Error, Result};
use crate::recipes::{RecipeArguments, warn};
use crate::signals::{self, Length};
use crate::tables::{Rows, rows};

type Floats<'py> = Rows<'py, f32>;
type Arrays<'py> = (Floats<'py>, Rows<'py, u32>, Floats<'py>, Floats<'py>);

#[pyfunction]
pub fn most_mesh_bytes() -> u64 {
    Mesh::MAX_BYTES
}

/// A file's name and contents, or vertices and faces.
#[derive(FromPyObject)]
pub enum Model<'py> {
    File(PathBuf, PyBackedBytes),
    Arrays(PyReadonlyArray2<'py, f32>, PyReadonlyArray2<'py, u32>),
}

impl Model<'_> {
    /// The mesh, and what was left out of its file.
    fn read(self, py: Python) -> Result<(Mesh, Vec<String>)> {
        match self {
            Self::File(path, bytes) => signals::interruptibly(py, Length::Long, move |_| {
                let read = MeshFormat::of_input(&path).and_then(|kind| Mesh::read(&bytes, kind));
                read.map_err(|error| {
                    Error::value("model", format!("cannot read {}: {error}", path.display()))
                })
            }),
            Self::Arrays(vertices, faces) => {
                let (vertices, faces) =
                    (triples("vertices", &vertices)?, triples("faces", &faces)?);
                signals::interruptibly(py, Length::Long, move |_| {
                    let joined = Mesh::new(vertices, faces);
                    Ok((joined.map_err(|error| Error::value("model", error))?, Vec::new()))
                })
            }
        }
    }
}

fn triples<T: Element + Copy>(name: &str, array: &PyReadonlyArray2<T>) -> Result<Vec<[T; 3]>> {
    let array = array.as_array();
    if array.ncols() != 3 {
        return Err(Error::value(name, format!("must have 3 columns, not {}", array.ncols())));
    }
    Ok(array.rows().into_iter().map(|row| [row[0], row[1], row[2]]).collect())
}

/// The options are `(displace, scale, triangles, output, threads)`. Returns the mesh's arrays,
/// whether the budget limited it, and what was left out of the file.
#[pyfunction]
pub fn mesh<'py>(
    py: Python<'py>,
    recipe: RecipeArguments,
    model: Model,
    options: [Bound<PyAny>; 5],
) -> Result<(Arrays<'py>, bool, Vec<String>)> {
    let amount = |name: &str, value: &Bound<PyAny>| match value.extract::<&str>() {
        Ok(text) => text.parse().map_err(|problem| Error::value(name, problem)),
        Err(_) => number(name, value).map(Amount::Units),
    };
    let [displace, scale, triangles, output, threads] = &options;
    let finish = Finish {
        displace: optional(displace, |value| amount("displace", value))?,
        scale: amount("scale", scale)?,
        triangles: whole("triangles", triangles, 0, Mesh::MAX_TRIANGLES)?,
        output: optional(output, |name| Ok(text("output", name)?.to_owned()))?,
        colors: true,
    };
    let (recipe, threads) = (recipe.recipe()?, arguments::threads(threads)?);
    let (model, notes) = model.read(py)?;
    finish.notes(&recipe).into_iter().try_for_each(|note| warn(py, note))?;
    let (mesh, is_limited) =
        signals::bake(py, threads, move |work| Ok(finish.apply(&recipe, &model, work)?))?;
    let Mesh { positions, triangles, colors, normals } = &mesh;
    Ok((
        (rows(py, positions), rows(py, triangles), rows(py, colors), rows(py, normals)),
        is_limited,
        notes,
    ))
}

/// The contents of a file of this name.
#[pyfunction]
pub fn mesh_file(
    path: PathBuf,
    vertices: PyReadonlyArray2<f32>,
    faces: PyReadonlyArray2<u32>,
    colors: PyReadonlyArray2<f32>,
    normals: PyReadonlyArray2<f32>,
) -> Result<Vec<u8>> {
    let format = MeshFormat::of_output(&path)
        .map_err(|_| Error::value("path", "must end in .glb, .ply or .stl"))?;
    let mesh = Mesh {
        positions: triples("vertices", &vertices)?,
        triangles: triples("faces", &faces)?,
        colors: triples("colors", &colors)?,
        normals: triples("normals", &normals)?,
    };
    signals::interruptibly(vertices.py(), Length::Long, move |_| {
        let mut bytes = Vec::new();
        mesh.write(format, &mut bytes)?;
        Ok(bytes)
    })
}
