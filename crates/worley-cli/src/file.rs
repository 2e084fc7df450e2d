//! Files: outputs appear whole or not at all, and inputs are read within a limit.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use atomic_write_file::AtomicWriteFile;
use worley_bake::Error;

/// The regular file that writing to `path` replaces or makes, or `None` for a pipe or a device, which
/// must be written to and never replaced.
pub fn destination(path: &Path) -> io::Result<Option<PathBuf>> {
    match fs::metadata(path) {
        Ok(old) if old.is_dir() => Err(ErrorKind::IsADirectory.into()),
        Ok(old) if !old.is_file() => Ok(None),
        Ok(old) if old.permissions().readonly() => {
            Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"))
        }
        // Replace the file that a link points to, and keep the link.
        Ok(_) => path.canonicalize().map(Some),
        Err(error) if error.kind() != ErrorKind::NotFound => Err(error),
        Err(_) => match fs::read_link(path) {
            Ok(target) => destination(&path.with_file_name(target)),
            Err(_) => Ok(Some(path.into())),
        },
    }
}

/// Lets `contents` write a new file, which takes the name `path` only if that succeeds.
fn replace<E: From<io::Error>>(
    path: &Path,
    contents: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<(), E> {
    let Some(path) = destination(path)? else { return contents(&mut File::create(path)?) };
    let mut draft = AtomicWriteFile::open(path)?;
    contents(&mut draft)?;
    Ok(draft.commit()?)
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
    blame(path, replace(path, buffered))
}

/// Gives `path` these `contents`, whole or not at all.
pub fn save(path: &Path, contents: &[u8]) -> io::Result<()> {
    replace(path, |out| out.write_all(contents))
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

/// Reads at most the first `length` bytes of `path`.
pub fn read_start(path: &Path, length: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let outcome = File::open(path).and_then(|file| file.take(length).read_to_end(&mut bytes));
    outcome.map(|_| bytes).with_context(|| format!("cannot read {}", path.display()))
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
