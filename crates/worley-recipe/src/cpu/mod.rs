//! Running a program on the CPU.
//!
//! `lower` splits vectors into scalars and builds a `graph`, with the parameters as constants.
//! `tape` orders the part of the graph that is needed and gives it registers. The `sampler` runs
//! the tape on a `machine`, one block of samples at a time: arithmetic by `kernel`s, and noise by
//! the `engine`.

mod engine;
mod formulas;
mod graph;
mod kernel;
mod lower;
mod machine;
mod sampler;
mod tape;

pub(crate) use lower::{Inputs, Lowering, clamp, wrap_phase};
pub use sampler::Sampler;
