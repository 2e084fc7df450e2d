use std::fmt;

/// Why a field can't be computed.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// No GPU could be opened, for this reason.
    NoAdapter(String),
    /// The GPU was lost, ran out of memory or refused the work.
    Device(String),
    /// The buffer or texture cannot take the samples, for this reason.
    Target(String),
    /// The grid reaches this coordinate, past [`worley::MAX_COORDINATE`].
    OutOfRange(f64),
    /// The pattern or recipe has no such value, output or dimension.
    Field(worley_recipe::Error),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NoAdapter(reason) => {
                write!(f, "found no GPU with a Vulkan, Metal or Direct3D 12 driver ({reason})")
            }
            Self::Device(reason) => write!(f, "the GPU failed: {reason}"),
            Self::Target(problem) => f.write_str(problem),
            Self::OutOfRange(coordinate) => {
                write!(
                    f,
                    "samples must lie within ±{:e}, not at {coordinate}",
                    worley::MAX_COORDINATE
                )
            }
            Self::Field(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for Error {}

impl From<worley_recipe::Error> for Error {
    fn from(error: worley_recipe::Error) -> Self {
        Self::Field(error)
    }
}
