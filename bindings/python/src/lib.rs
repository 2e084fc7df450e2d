//! `worley._worley`: the native half of the Python package.
//!
//! The package's Python files hold the signatures, types and docstrings, and pass their arguments
//! on unchecked. Shapes and per-axis options arrive in NumPy's order, and `arguments` turns them
//! to x first.

mod arguments;
mod arrays;
mod cells;
mod error;
mod field;
mod labels;
mod mesh;
mod points;
mod recipes;
mod request;
mod sample;
mod shader;
mod work;

use std::ffi::OsString;
use std::io::Write;

use pyo3::prelude::*;

/// Runs the `worley` command, and returns its exit status.
#[pyfunction]
fn command(py: Python, arguments: Vec<OsString>) -> u8 {
    let status = py.detach(|| worley_cli::run(arguments));
    // Rust flushes at the end of its own `main`, which never runs here.
    std::io::stdout().flush().map_or(1, |()| status)
}

#[pymodule]
mod _worley {
    #[pymodule_export]
    use super::{
        arguments::options,
        cells::{Drawing, polygons, regions, regions_at},
        command,
        field::{Field, noise},
        mesh::{mesh, mesh_file, most_mesh_bytes},
        points::points,
        recipes::{look_source, looks, render},
        sample::sample,
        shader::{look_shader, noise_shader},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
