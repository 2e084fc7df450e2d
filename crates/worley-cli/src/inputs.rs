//! The files that a job reads: `--watch` follows them, and no output may replace one.

use std::cell::RefCell;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use worley_bake::Error;

use crate::file;

/// When a file was saved, and its length. `None` if it is missing.
pub type Version = Option<(Option<SystemTime>, u64)>;

/// It asks by name, since many editors save by putting a new file in the old one's place.
pub fn version(path: &Path) -> Version {
    fs::metadata(path).map(|file| (file.modified().ok(), file.len())).ok()
}

/// Each file that was asked for, whether or not it could be read, and its version just before.
#[derive(Default)]
pub struct Inputs(RefCell<Vec<(PathBuf, Version)>>);

impl Inputs {
    /// Notes a file that is about to be read.
    pub fn add<'a>(&self, path: &'a Path) -> &'a Path {
        self.0.borrow_mut().push((path.into(), version(path)));
        path
    }

    /// Refuses an output that would replace one of them.
    pub fn keep_apart(&self, output: &Path) -> Result<(), Error> {
        self.0.borrow().iter().try_for_each(|(input, _)| file::keep_apart(input, output))
    }

    pub fn into_list(self) -> Vec<(PathBuf, Version)> {
        self.0.into_inner()
    }
}
