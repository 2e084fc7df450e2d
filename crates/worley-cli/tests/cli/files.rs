//! A bake that is cut short must leave the old file, and no other.
#![cfg(target_os = "linux")]

use std::fs;
use std::io::Read;
use std::os::unix::fs::{FileTypeExt, symlink};
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::Folder;

/// A number from one of the process's files under /proc, or `None` once it has ended.
fn statistic(process: u32, file: &str, name: &str) -> Option<u64> {
    let text = fs::read_to_string(format!("/proc/{process}/{file}")).ok()?;
    text.lines().find_map(|line| line.strip_prefix(name))?.split_whitespace().next()?.parse().ok()
}

#[test]
fn a_signal_leaves_the_old_file() {
    for signal in ["-INT", "-TERM", "-KILL"] {
        let folder = Folder::new();
        folder.write("old.png", "old");
        // A shell's background jobs, test runs among them, start with Ctrl-C ignored.
        let mut bake = Command::new("env")
            .args(["--default-signal=INT", env!("CARGO_BIN_EXE_worley")])
            .args(["noise", "--size", "60000", "-o", "old.png"])
            .current_dir(folder.path(""))
            .spawn()
            .unwrap();
        let is_writing =
            |file: fs::DirEntry| fs::metadata(file.path()).is_ok_and(|file| file.len() > 10_000);
        while !fs::read_dir(format!("/proc/{}/fd", bake.id()))
            .unwrap()
            .flatten()
            .skip(3)
            .any(is_writing)
        {
            assert!(bake.try_wait().unwrap().is_none(), "the bake ended too soon");
            std::thread::sleep(Duration::from_millis(5));
        }
        Command::new("sh").arg("-c").arg(format!("kill {signal} {}", bake.id())).status().unwrap();
        assert!(!bake.wait().unwrap().success());
        assert_eq!(folder.read("old.png"), b"old");
        assert!(folder.names("").iter().all(|name| name == "old.png" || name.starts_with('.')));
    }
}

#[test]
fn running_out_of_room_leaves_the_old_files() {
    let folder = Folder::new();
    folder.write("mud_albedo.png", "old");
    for line in ["noise -o mud_albedo.png", "material mud --size 512 --antialias 1 -o ."] {
        // With its signal ignored, the limit on a file's size fails a write as a full disk does.
        let script = format!("trap '' XFSZ; ulimit -f 64; exec \"$0\" {line}");
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_worley")]).current_dir(folder.path(""));
        let output = shell.output().unwrap();
        assert_eq!(output.status.code(), Some(1), "{line}");
        assert!(output.stderr.starts_with(b"error: cannot write"), "{line}");
        assert_eq!(folder.names(""), ["mud_albedo.png"]);
        assert_eq!(folder.read("mud_albedo.png"), b"old");
    }
}

#[test]
fn a_failure_at_a_late_frame_leaves_every_old_one() {
    let folder = Folder::new();
    // Only the later frames are too noisy to compress.
    folder.write("a.worley", "out v = phase < 0.5 ? 0.5 : random(cells(p, count: 256).id)");
    folder.run("render a.worley --size 1 --frames 6 -o f_#.png");
    let contents = || folder.names("").into_iter().map(|name| (folder.read(&name), name));
    let before: Vec<_> = contents().collect();
    let script = "trap '' XFSZ; ulimit -f 64; exec \"$0\" render a.worley --size 256 --frames 4 -o 'f_#.png'";
    let mut shell = Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_worley")]).current_dir(folder.path(""));
    assert!(shell.output().unwrap().stderr.starts_with(b"error: cannot write"));
    assert!(contents().eq(before));
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    let folder = Folder::new();
    let mut command = folder.command("points --cells 5000");
    let mut list = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    list.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = list.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[test]
fn links_and_pipes_are_written_through() {
    let folder = Folder::new();
    folder.write("real.png", "old");
    symlink("real.png", folder.path("link.png")).unwrap();
    folder.run("noise --size 8 -o link.png");
    assert!(folder.path("link.png").is_symlink());

    symlink("later.png", folder.path("early.png")).unwrap();
    folder.run("noise --size 8 -o early.png");
    assert_eq!(folder.read("later.png"), folder.read("real.png"));

    let pipe = folder.path("pipe.png");
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let reader = std::thread::spawn(move || fs::read(pipe).unwrap());
    folder.run("noise --size 8 -o pipe.png");
    assert!(fs::metadata(folder.path("pipe.png")).unwrap().file_type().is_fifo());
    assert_eq!(reader.join().unwrap(), folder.read("real.png"));
}

#[test]
fn large_bakes_stream() {
    let folder = Folder::new();
    // Whole in memory, each of these would take 128 MiB or more.
    for line in
        ["noise --size 16384x2048 -o a.png", "material mud --size 8192x512 --antialias 1 -o a"]
    {
        let mut bake =
            folder.command(&format!("{line} --threads 2")).stdout(Stdio::null()).spawn().unwrap();
        let mut peak = None;
        while let Some(kib) = statistic(bake.id(), "status", "VmHWM:") {
            peak = Some(kib);
            std::thread::sleep(Duration::from_millis(5));
        }
        assert!(bake.wait().unwrap().success());
        assert!(peak.unwrap() < 100 << 10, "{line} took {peak:?} KiB");
    }
}
