//! Files that belong together, such as a material's maps or an animation's frames.
//!
//! The new files wait under hidden names until all are on the disk. They then replace the old set,
//! whose other files are removed if the [`record`] shows them to be as we wrote them.

mod record;
mod spool;

use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use tempfile::TempPath;

use crate::file::destination;
use crate::inputs::Inputs;
use record::Record;
use spool::Spooled;

/// A new set of files in one folder. Until [`commit`](Self::commit), the old set is untouched.
pub struct FileSet {
    folder: PathBuf,
    record_name: String,
    old: Record,
    new: Record,
    /// Each new file, and the one that it is to replace.
    waiting: Vec<(TempPath, PathBuf)>,
    notes: Vec<String>,
    spool: Option<Rc<File>>,
}

impl FileSet {
    /// `name` tells the set from others in the folder.
    pub fn new(folder: &Path, name: &str) -> Self {
        let record_name = format!(".{name}.worley-files");
        let old = record::read(&folder.join(&record_name));
        let (new, waiting, notes, spool) = Default::default();
        Self { folder: folder.into(), record_name, old, new, waiting, notes, spool }
    }

    /// Forgets that an earlier command wrote any of `inputs`, so that none is removed as stale.
    pub fn spare(&mut self, inputs: &Inputs) {
        self.old.retain(|name, _| inputs.keep_apart(&self.folder.join(name)).is_ok());
    }

    /// A file to work in, which not even a kill leaves behind.
    pub fn scratch(&mut self) -> io::Result<Spooled> {
        let spool = match self.spool.take() {
            Some(spool) => spool,
            None => tempfile::tempfile_in(Path::new(".").join(&self.folder))?.into(),
        };
        Ok(Spooled::new(self.spool.insert(spool).clone()))
    }

    /// Refuses a name that can't be written, so that no work is wasted on it.
    pub fn check(&self, name: &str) -> io::Result<()> {
        destination(&self.folder.join(name)).map(drop).map_err(|error| named(name, error))
    }

    /// Adds a file, which will replace any of its name.
    pub fn add(&mut self, name: &str, contents: impl Read) -> io::Result<()> {
        let fingerprint = self.stage(name, contents).map_err(|error| named(name, error))?;
        self.new.insert(name.into(), fingerprint);
        Ok(())
    }

    /// Adds a file of a kind that people edit, unless one of its name has been edited or is not ours.
    /// Returns whether it was added.
    pub fn add_unless_edited(&mut self, name: &str, mut contents: Spooled) -> io::Result<bool> {
        let path = self.folder.join(name);
        let (found, new) = (record::fingerprint(&path), record::copy(&mut contents, io::sink())?);
        if path.is_file() && found != Some(new) && !self.is_as_written(name, found) {
            let why = if self.old.contains_key(name) {
                "it has been edited"
            } else {
                "there is no record that worley wrote it"
            };
            self.keep(name, &format!("{why}. Rename or delete it, and bake again, for a new one"));
            return Ok(false);
        }
        contents.rewind()?;
        self.add(name, contents).map(|()| true)
    }

    /// Whether an earlier command wrote a file of this name.
    pub fn had(&self, name: &str) -> bool {
        self.old.contains_key(name)
    }

    /// Puts the new set in the old one's place, and returns what the user should know of that.
    pub fn commit(mut self) -> io::Result<Vec<String>> {
        let mut stale = Vec::new();
        for name in self.old.clone().into_keys() {
            let path = self.folder.join(&name);
            if self.new.contains_key(&name) || !path.exists() {
                continue;
            } else if self.is_as_written(&name, record::fingerprint(&path)) {
                stale.push(path);
            } else {
                self.keep(
                    &name,
                    "it has been edited. It is from an earlier bake, and may not match",
                );
            }
        }
        let (name, text) = (self.record_name.clone(), serde_json::to_vec(&self.new)?);
        self.stage(&name, &text[..]).map_err(|error| named(&name, error))?;

        let mut undo = Vec::new();
        if let Err(error) = swap(&stale, self.waiting, &mut undo) {
            undo.into_iter().rev().for_each(Undo::run);
            return Err(error);
        }
        self.notes.extend(match &stale[..] {
            [] => None,
            [only] => Some(format!("removed {}, from an earlier bake", only.display())),
            [first, rest @ ..] => Some(format!(
                "removed {} and {} more, from an earlier bake",
                first.display(),
                rest.len()
            )),
        });
        Ok(self.notes)
    }

    fn is_as_written(&self, name: &str, found: Option<record::Fingerprint>) -> bool {
        found.is_some() && found.as_ref() == self.old.get(name)
    }

    /// Leaves a file alone. Its old entry stays, so it is ours again if its edits are undone.
    fn keep(&mut self, name: &str, why: &str) {
        self.new.extend(self.old.remove_entry(name));
        self.notes.push(format!("kept {}, as {why}", self.folder.join(name).display()));
    }

    fn stage(&mut self, name: &str, contents: impl Read) -> io::Result<record::Fingerprint> {
        let path = self.folder.join(name);
        let Some(path) = destination(&path)? else {
            return record::copy(contents, File::create(path)?);
        };
        let (file, hidden) = beside(&path, |hidden| File::create_new(hidden))?;
        let fingerprint = record::copy(contents, &file)?;
        if let Ok(old) = fs::metadata(&path) {
            file.set_permissions(old.permissions())?;
        }
        // Some file systems only now find that they are full.
        file.sync_all()?;
        self.waiting.push((hidden, path));
        Ok(fingerprint)
    }
}

/// How to take back one change to a folder.
enum Undo {
    Restore { old: TempPath, path: PathBuf },
    Remove(PathBuf),
}

impl Undo {
    /// The failure that called for this is the one to report, so its own is not.
    fn run(self) {
        match self {
            Self::Restore { old, path } => drop(old.persist(path).map_err(|lost| lost.path.keep())),
            Self::Remove(path) => drop(fs::remove_file(path)),
        }
    }
}

/// Removes the `stale` files and names the `waiting` ones. Even that can fail halfway, as when another
/// program on Windows has one of them open.
fn swap(
    stale: &[PathBuf],
    waiting: Vec<(TempPath, PathBuf)>,
    undo: &mut Vec<Undo>,
) -> io::Result<()> {
    // These go first, since a new name may differ from one of them only in case.
    for path in stale {
        let moved = beside(path, |hidden| fs::rename(path, hidden));
        let ((), old) = moved.map_err(|error| named(path.display(), error))?;
        undo.push(Undo::Restore { old, path: path.clone() });
    }
    for (new, path) in waiting {
        // A second name saves the old file without its own ever being missing. FAT has none to give.
        let way_back = match path.exists() {
            true => beside(&path, |hidden| fs::hard_link(&path, hidden))
                .map(|((), old)| Undo::Restore { old, path: path.clone() })
                .ok(),
            false => Some(Undo::Remove(path.clone())),
        };
        new.persist(&path).map_err(|failure| named(path.display(), failure.error))?;
        undo.extend(way_back);
    }
    Ok(())
}

/// Lets `make` put a file under a new hidden name next to `path`. It goes when the name is dropped.
fn beside<T>(path: &Path, make: impl FnMut(&Path) -> io::Result<T>) -> io::Result<(T, TempPath)> {
    let folder = path.with_file_name(".");
    Ok(tempfile::Builder::new().prefix(".worley-").make_in(folder, make)?.into_parts())
}

fn named(name: impl std::fmt::Display, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{name}: {error}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_while_renaming_puts_the_old_set_back() {
        let folder = tempfile::tempdir().unwrap();
        let set_of = |names: &[&str], contents: &[u8]| {
            let mut set = FileSet::new(folder.path(), "set");
            names.iter().for_each(|name| set.add(name, contents).unwrap());
            set
        };
        set_of(&["stale", "replaced"], b"old").commit().unwrap();
        let new = set_of(&["replaced", "added", "blocked"], b"new");
        fs::create_dir(folder.path().join("blocked")).unwrap();
        assert!(new.commit().unwrap_err().to_string().contains("blocked"));

        let entries = fs::read_dir(&folder).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name()).collect();
        names.sort();
        assert_eq!(names, [".set.worley-files", "blocked", "replaced", "stale"]);
        assert_eq!(fs::read(folder.path().join("replaced")).unwrap(), b"old");
    }
}
