//! What both sides of the benchmark share.

mod row;
mod timer;
mod workload;

pub use row::{Peer, fastest_peer, print_row, wanted};
pub use timer::{nanoseconds, one_by_one, time_fill, time_points};
pub use workload::{Field, SCATTERED, WORKLOADS, Workload, scattered};
