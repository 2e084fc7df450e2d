//! Running a program on the CPU.
//!
//! `lower` splits the form's vectors into scalars and builds a `graph`, with the parameters as
//! constants. `primitives` says which kernels its operators and functions come down to.
//! `schedule` makes a `tape` of the part of the graph that is needed. The `sampler` runs the tape on
//! a `machine`, one block of samples at a time: arithmetic by `kernel`s, noise by the `engine`, loops
//! over points by `scatter`, and images by `texture`.

mod density;
mod dependence;
mod engine;
mod graph;
mod kernel;
mod lower;
mod machine;
mod pixels;
mod points;
mod primitives;
mod registers;
mod sampler;
mod scatter;
mod schedule;
mod spread;
mod tape;
mod texture;

pub(crate) use lower::{Inputs, Lowering, clamp, evaluate, wrap_phase};
pub use pixels::{Pixel, PixelSampler};
pub use sampler::Sampler;
