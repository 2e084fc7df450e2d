//! `ours SUITE`: prints our rows, each beside its fastest peer.

mod cli;
mod costs;
mod engine;
mod features;
mod geometry;
mod recipe;

fn main() {
    match std::env::args().nth(1).as_deref() {
        Some("rust") => engine::run(),
        Some("cli") => cli::run(),
        Some("recipe") => recipe::run(),
        Some("costs") => costs::run(),
        Some("cli-costs") => cli::costs(),
        Some("recipe-costs") => recipe::costs(),
        Some("features") => features::print(),
        Some("geometry") => geometry::run(),
        other => panic!("there is no suite {other:?}"),
    }
}
