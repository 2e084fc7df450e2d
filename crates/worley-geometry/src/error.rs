use std::{fmt, io};

use crate::MeshError;

/// Why an outline or a mesh could not be made or written.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// An option is out of range, or at odds with another.
    Option {
        /// The option's name, as on the command line but without the dashes.
        name: &'static str,
        /// What is wrong with it.
        problem: String,
    },
    /// The model is not a valid mesh.
    Mesh(MeshError),
    /// The pattern or the recipe could not be sampled.
    Sampling(Box<dyn std::error::Error + Send + Sync>),
    /// The writer failed.
    Io(io::Error),
    /// [`Work::progress`](worley_bake::Work::progress) asked to stop.
    Stopped,
}

impl Error {
    pub(crate) fn option(name: &'static str, problem: impl Into<String>) -> Self {
        Self::Option { name, problem: problem.into() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Option { name, problem } => write!(f, "{name}: {problem}"),
            Self::Mesh(error) => error.fmt(f),
            Self::Sampling(error) => error.fmt(f),
            Self::Io(error) => error.fmt(f),
            Self::Stopped => f.write_str("the work was stopped"),
        }
    }
}

impl std::error::Error for Error {}

impl From<MeshError> for Error {
    fn from(error: MeshError) -> Self {
        Self::Mesh(error)
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl From<worley::Error> for Error {
    fn from(error: worley::Error) -> Self {
        match error {
            worley::Error::Option { name, problem } => Self::Option { name, problem },
            other => Self::Sampling(other.into()),
        }
    }
}

impl From<worley_recipe::Error> for Error {
    fn from(error: worley_recipe::Error) -> Self {
        Self::Sampling(error.into())
    }
}

/// For the failures of an [`Area`](worley_bake::Area) and of [`Work`](worley_bake::Work).
impl From<worley_bake::Error> for Error {
    fn from(error: worley_bake::Error) -> Self {
        match error {
            worley_bake::Error::Option { name, problem } => Self::Option { name, problem },
            worley_bake::Error::Stopped => Self::Stopped,
            other => Self::Sampling(other.into()),
        }
    }
}
