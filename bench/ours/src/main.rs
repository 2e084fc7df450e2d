//! `ours SUITE`: prints our rows, each beside its fastest peer.

mod engine;

fn main() {
    match std::env::args().nth(1).as_deref() {
        Some("rust") => engine::run(),
        other => panic!("there is no suite {other:?}"),
    }
}
