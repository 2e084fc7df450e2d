//! One module per subcommand: its options, and `run`.

pub mod completions;
pub mod looks;
pub mod material;
pub mod mesh;
pub mod noise;
pub mod outline;
pub mod points;
pub mod render;
pub mod shader;
