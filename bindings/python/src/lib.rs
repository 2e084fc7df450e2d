//! `worley._worley`: the native half of the Python package.
//!
//! The package's Python files hold the signatures, types and docstrings, and pass their arguments
//! on unchecked. Shapes and per-axis options arrive in NumPy's order, and `arguments` turns them
//! to x first.

mod arguments;
mod arrays;
mod error;
mod field;
mod images;
mod labels;
mod material;
mod mesh;
mod nearest;
mod options;
mod outline;
mod pattern;
mod points;
mod polygons;
mod recipes;
mod regions;
mod render;
mod request;
mod sample;
mod shader;
mod signals;
mod tables;
mod work;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;

use pyo3::prelude::*;

/// Runs the `worley` command, and returns its exit status.
#[pyfunction]
fn command(py: Python, arguments: Vec<OsString>) -> u8 {
    let status = py.detach(|| worley_cli::run(arguments));
    // Rust flushes at the end of its own `main`, which never runs here.
    io::stdout().flush().map_or(1, |()| status)
}

/// Writes a file as the command does: whole or not at all.
#[pyfunction]
fn save(py: Python, path: PathBuf, contents: &[u8]) -> io::Result<()> {
    py.detach(|| worley_cli::save(&path, contents)).map_err(|error| {
        io::Error::new(error.kind(), format!("cannot write {}: {error}", path.display()))
    })
}

#[pymodule]
mod _worley {
    #[pymodule_export]
    use super::{
        arguments::pattern_options,
        command,
        field::{Field, noise},
        material::material,
        mesh::{mesh, mesh_file, most_mesh_bytes},
        nearest::nearest,
        options::{material_options, render_options},
        outline::Drawing,
        points::points,
        polygons::polygons,
        recipes::{look_source, looks},
        regions::{regions, regions_at},
        render::{render, render_at},
        sample::sample,
        save,
        shader::{look_shader, noise_shader},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
