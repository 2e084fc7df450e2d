//! Any number of scratch files in one. A process may not hold thousands open, and named ones would be
//! left behind by Ctrl-C.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::rc::Rc;

/// A scratch file that is only ever appended to, kept as pieces of a file that others share.
pub struct Spooled {
    spool: Rc<File>,
    /// Where each piece ends in this file, and in the spool.
    ends: Vec<(u64, u64)>,
    /// Where the next read starts.
    position: u64,
}

impl Spooled {
    pub fn new(spool: Rc<File>) -> Self {
        Self { spool, ends: Vec::new(), position: 0 }
    }

    fn len(&self) -> u64 {
        self.ends.last().map_or(0, |end| end.0)
    }
}

/// Gives back the room of those pieces that lie at the end of the spool.
impl Drop for Spooled {
    fn drop(&mut self) {
        let Ok(mut length) = self.spool.metadata().map(|spool| spool.len()) else { return };
        while let Some((end, _)) = self.ends.pop_if(|end| end.1 == length) {
            length -= end - self.len();
        }
        // If this fails, the room comes back a little later, when the spool is closed.
        self.spool.set_len(length).ok();
    }
}

impl Write for Spooled {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let start = (&*self.spool).seek(SeekFrom::End(0))?;
        let written = (&*self.spool).write(bytes)?;
        self.ends.push((self.len() + written as u64, start + written as u64));
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Read for Spooled {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let piece = self.ends.partition_point(|end| end.0 <= self.position);
        let Some(&(end, end_in_spool)) = self.ends.get(piece) else { return Ok(0) };
        let left = end - self.position;
        (&*self.spool).seek(SeekFrom::Start(end_in_spool - left))?;
        let read = (&*self.spool).take(left).read(bytes)?;
        self.position += read as u64;
        Ok(read)
    }
}

impl Seek for Spooled {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => self.len().checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
