//! The command, run as a user runs it. `../formats` checks its files with other people's readers.

mod composing;
mod files;
mod framing;
mod gpu;
mod noise;
mod recipes;
mod refusals;
mod sets;
mod sizes;
mod tiling;
mod tutorial;

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

/// Ends a command that would run for ever, even if the test fails.
struct Watcher(std::process::Child);

impl Drop for Watcher {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

/// An empty folder to run in.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_worley"));
        command.args(line.split_whitespace()).current_dir(&self.0);
        command
    }

    fn attempt(&self, line: &str) -> Output {
        self.command(line).output().unwrap()
    }

    /// Runs a command that must succeed, and returns what it printed.
    fn run(&self, line: &str) -> String {
        let output = self.attempt(line);
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// Runs a command that must succeed, and returns its notes.
    fn notes(&self, line: &str) -> String {
        let output = self.attempt(line);
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success(), "{line}: {said}");
        said
    }

    fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn names(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Runs a command with a .npy as its output, and returns the array.
    fn array<T: npyz::Deserialize>(&self, line: &str) -> Vec<T> {
        self.run(&format!("{line} -o array.npy"));
        npyz::NpyFile::new(&self.read("array.npy")[..]).unwrap().into_vec().unwrap()
    }

    /// The decoded bytes of a PNG.
    fn pixels(&self, name: &str) -> Vec<u8> {
        let mut reader =
            png::Decoder::new(std::io::Cursor::new(self.read(name))).read_info().unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        reader.next_frame(&mut pixels).unwrap();
        pixels
    }
}
