//! What both sides of the benchmark share.

mod dice;
mod row;
mod shape;
mod timer;
mod variant;
mod workload;

pub use row::{Peer, fastest_peer, print_row, wanted};
pub use shape::{Block, Shape, awkward_shapes, usual_shapes};
pub use timer::{nanoseconds, one_by_one, time_fill, time_points};
pub use variant::{VARIANTS, Variant};
pub use workload::{Field, SCATTERED, WORKLOADS, Workload, scattered};
