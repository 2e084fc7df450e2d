//! `ours SUITE`: prints our rows, each beside its fastest peer.

mod cli;
mod engine;

fn main() {
    match std::env::args().nth(1).as_deref() {
        Some("rust") => engine::run(),
        Some("cli") => cli::run(),
        other => panic!("there is no suite {other:?}"),
    }
}
