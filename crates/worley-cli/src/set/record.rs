//! The hidden file that lists what a command wrote, so that the next can tell its own files from the
//! user's.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use zlib_rs::crc32::crc32;

/// Each file's name, and its [`Fingerprint`].
pub type Record = BTreeMap<String, Fingerprint>;

/// A file's length and CRC-32.
pub type Fingerprint = (u64, u32);

/// A record that is missing or damaged is empty, so no file counts as ours.
pub fn read(path: &Path) -> Record {
    let bytes = fs::read(path).unwrap_or_default();
    let mut record: Record = serde_json::from_slice(&bytes).unwrap_or_default();
    // Whoever sent this folder must not be able to name a file outside it.
    record
        .retain(|name, _| Path::new(name).file_name().is_some_and(|plain| plain == name.as_str()));
    record
}

/// Copies `from` to `to`, and returns the fingerprint of what passed.
pub fn copy(mut from: impl Read, mut to: impl Write) -> io::Result<Fingerprint> {
    let (mut length, mut checksum, mut buffer) = (0, 0, vec![0; 1 << 16]);
    loop {
        let count = from.read(&mut buffer)?;
        if count == 0 {
            return Ok((length, checksum));
        }
        to.write_all(&buffer[..count])?;
        (length, checksum) = (length + count as u64, crc32(checksum, &buffer[..count]));
    }
}

/// The fingerprint of `path`, if it is a regular file that can be read.
pub fn fingerprint(path: &Path) -> Option<Fingerprint> {
    path.is_file().then(|| copy(File::open(path)?, io::sink()))?.ok()
}
