//! An animation as numbered files.

use std::io::{BufWriter, Write};
use std::path::Path;

use worley_bake::{Encoding, Error, Raster, Work};

use crate::inputs::Inputs;
use crate::set::FileSet;

/// A name with a place for the frame's number: `a_###.png`, or `a_%03d.png`.
pub struct Numbering<'a> {
    path: &'a Path,
    before: &'a str,
    digits: usize,
    after: &'a str,
}

impl<'a> Numbering<'a> {
    pub fn of(path: &'a Path) -> Option<Self> {
        let name = path.file_name()?.to_str()?;
        if let Some((before, after)) = name.rsplit_once('#') {
            let stem = before.trim_end_matches('#');
            return Some(Self { path, before: stem, digits: before.len() - stem.len() + 1, after });
        }
        let (before, rest) = name.rsplit_once('%')?;
        let (digits, after) = rest.split_once('d')?;
        // In `50%done.png`, the `d` starts a word.
        if after.starts_with(char::is_alphabetic) {
            return None;
        }
        let digits = if digits.is_empty() { 1 } else { digits.parse::<u8>().ok()?.into() };
        Some(Self { path, before, digits, after })
    }

    fn name(&self, frame: usize) -> String {
        let Self { before, digits, after, .. } = *self;
        format!("{before}{frame:0digits$}{after}")
    }

    /// Replaces the files of this numbering by the raster's frames, and returns any notes on that.
    pub fn write(
        &self,
        raster: &Raster,
        frames: usize,
        encoding: Encoding,
        inputs: &Inputs,
        work: Work,
    ) -> Result<Vec<String>, Error> {
        let folder = self.path.parent().unwrap_or(Path::new(""));
        let pattern = [self.before, &"#".repeat(self.digits), self.after].concat();
        let mut set = FileSet::new(folder, &pattern);
        set.spare(inputs);
        for name in (0..frames).map(|frame| self.name(frame)) {
            inputs.keep_apart(&folder.join(&name))?;
            set.check(&name)?;
        }

        let mut files = Vec::new();
        for frame in 0..frames {
            let progress = &|part| (work.progress)((frame as f64 + part) / frames as f64);
            let mut out = BufWriter::new(files.push_mut(set.scratch()?));
            raster.frame(frame).write(encoding, &mut out, Work { progress, ..work })?;
            out.flush()?;
        }
        // From the last, so that the spool can give back the room that each file takes.
        for (frame, file) in files.into_iter().enumerate().rev() {
            set.add(&self.name(frame), file)?;
        }

        let next = self.name(frames);
        let is_foreign = folder.join(&next).exists() && !set.had(&next);
        let mut notes = set.commit()?;
        if is_foreign {
            notes.push(format!(
                "kept {} and any later frames, as there is no record that worley wrote them",
                folder.join(next).display()
            ));
        }
        Ok(notes)
    }
}
