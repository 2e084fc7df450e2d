use std::{fmt, io};

/// Why something could not be baked.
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
    /// There is no option of this name.
    UnknownOption(String),
    /// The samples could not be computed.
    Sampling(Box<dyn std::error::Error + Send + Sync>),
    /// A picture file could not be read, for this reason.
    Image(String),
    /// The writer failed.
    Io(io::Error),
    /// [`Work::progress`](crate::Work::progress) asked to stop.
    Stopped,
}

impl Error {
    /// An [`Error::Option`].
    pub fn option(name: &'static str, problem: impl Into<String>) -> Self {
        Self::Option { name, problem: problem.into() }
    }

    pub(crate) fn not_a_value(names: &[&str], text: &str) -> Self {
        let names = [names, worley::Value::FORMS].concat().join(", ");
        Self::option("value", format!("must be one of {names}, not {text:?}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Option { name, problem } => write!(f, "{name}: {problem}"),
            Self::UnknownOption(name) => write!(f, "there is no option {name:?}"),
            Self::Sampling(error) => error.fmt(f),
            Self::Image(problem) => f.write_str(problem),
            Self::Io(error) => error.fmt(f),
            Self::Stopped => f.write_str("the work was stopped"),
        }
    }
}

impl std::error::Error for Error {}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl From<worley::Error> for Error {
    fn from(error: worley::Error) -> Self {
        match error {
            worley::Error::Option { name, problem } => Self::Option { name, problem },
            worley::Error::NeedsEuclidean(value, metric) => {
                Self::option("value", format!("{value} needs the euclidean metric, not {metric}"))
            }
            other => Self::Sampling(other.into()),
        }
    }
}

impl From<worley_recipe::Error> for Error {
    fn from(error: worley_recipe::Error) -> Self {
        Self::Sampling(error.into())
    }
}
