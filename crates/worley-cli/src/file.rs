//! Files: outputs appear whole or not at all, and inputs are read within a limit.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::Path;

use anyhow::{Context, Result};
use atomic_write_file::AtomicWriteFile;
use worley_bake::Error;

/// A file being written. Until [`commit`](Self::commit), whatever has its name is untouched.
pub enum Draft {
    Temporary(AtomicWriteFile),
    /// A pipe or a device, which must be written to and never replaced.
    Stream(File),
}

impl Draft {
    pub fn create(path: &Path) -> io::Result<Self> {
        let path = match fs::metadata(path) {
            Ok(old) if !old.is_file() => return File::create(path).map(Self::Stream),
            Ok(old) if old.permissions().readonly() => {
                return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
            }
            // Replace the file that a link points to, and keep the link.
            Ok(_) => path.canonicalize()?,
            Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
            Err(_) => match fs::read_link(path) {
                Ok(target) => return Self::create(&path.with_file_name(target)),
                Err(_) => path.into(),
            },
        };
        AtomicWriteFile::options().read(true).open(path).map(Self::Temporary)
    }

    /// Makes sure that the disk has room for what was written.
    pub fn sync(&self) -> io::Result<()> {
        match self {
            Self::Temporary(file) => file.sync_all(),
            Self::Stream(_) => Ok(()),
        }
    }

    pub fn commit(self) -> io::Result<()> {
        match self {
            Self::Temporary(file) => file.commit(),
            Self::Stream(_) => Ok(()),
        }
    }

    fn file(&self) -> &File {
        match self {
            Self::Temporary(file) => file.as_file(),
            Self::Stream(file) => file,
        }
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file().flush()
    }
}

impl Read for Draft {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.file().read(bytes)
    }
}

impl Seek for Draft {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file().seek(to)
    }
}

/// Gives `path` what `contents` writes, if it succeeds. The path `-` is standard output.
pub fn write(
    path: &Path,
    contents: impl FnOnce(&mut dyn Write) -> Result<(), Error>,
) -> Result<()> {
    let buffered = |out: &mut dyn Write| {
        let mut out = BufWriter::with_capacity(1 << 16, out);
        contents(&mut out)?;
        Ok(out.flush()?)
    };
    if path == Path::new("-") {
        return blame(Path::new("standard output"), buffered(&mut io::stdout().lock()));
    }
    let outcome = Draft::create(path).map_err(Error::Io).and_then(|mut draft| {
        buffered(&mut draft)?;
        Ok(draft.commit()?)
    });
    blame(path, outcome)
}

/// Gives `path` these `contents`, whole or not at all.
pub fn save(path: &Path, contents: &[u8]) -> io::Result<()> {
    let mut draft = Draft::create(path)?;
    draft.write_all(contents)?;
    draft.commit()
}

/// Names `path` in an error that came from writing.
pub fn blame<T>(path: &Path, outcome: Result<T, Error>) -> Result<T> {
    match outcome {
        Err(Error::Io(error)) => {
            Err(error).with_context(|| format!("cannot write {}", path.display()))
        }
        outcome => Ok(outcome?),
    }
}

/// Reads all of `path`, unless it is over `limit` bytes.
pub fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let read = || {
        let too_long = || io::Error::other(format!("it is over the limit of {limit} bytes"));
        let file = File::open(path)?;
        if file.metadata()?.len() > limit {
            return Err(too_long());
        }
        // A pipe has no length.
        let mut bytes = Vec::new();
        file.take(limit + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > limit { Err(too_long()) } else { Ok(bytes) }
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

/// Refuses an output that would replace an input.
pub fn keep_apart(input: &Path, output: &Path) -> Result<(), Error> {
    match (input.canonicalize(), output.canonicalize()) {
        (Ok(input), Ok(same)) if input == same => Err(Error::option(
            "out",
            format!("{} is the input: choose another name", output.display()),
        )),
        _ => Ok(()),
    }
}

/// Whether the name of `path` ends in a dot and `extension`, in either case.
pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case(extension))
}
