//! Whole runs of the command that `WORLEY` names: on every core, with the files on the disk.

use std::process::{self, Command, Stdio};
use std::{env, fs};

use harness::{nanoseconds, print_row, wanted};

use crate::features::{features, options};

/// A workload, its value, its samples or pixels, and the command line.
#[rustfmt::skip]
const RUNS: &[(&str, &str, usize, &str)] = &[
    ("noise 1024² png", "f1", 1 << 20, "noise -o a.png"),
    ("noise 4096² png", "f1", 1 << 24, "noise --size 4096 -o a.png"),
    ("noise 4096² png", "f2-f1", 1 << 24, "noise --size 4096 --value f2-f1 -o a.png"),
    ("noise 4096² exr", "f1", 1 << 24, "noise --size 4096 -o a.exr"),
    ("noise 4096² npy", "f1", 1 << 24, "noise --size 4096 -o a.npy"),
    ("noise 256³ ktx2", "f1", 1 << 24, "noise --size 256x256x256 -o a.ktx2"),
    ("noise 256³ dds", "f1", 1 << 24, "noise --size 256x256x256 -o a.dds"),
    ("noise 256³ atlas", "f1", 1 << 24, "noise --size 256x256x256 -o a.png"),
    ("render 2048×1024 equirect", "mud", 1 << 21, "render mud --projection equirect --size 2048 -o a.png"),
    ("render 256² × 16 sheet", "caustics", 1 << 20, "render caustics --size 256 --sheet 4x4 -o a.png"),
    ("render 256² × 16 apng", "caustics", 1 << 20, "render caustics --size 256 --frames 16 -o a.png"),
    ("render 256² × 16 gif", "caustics", 1 << 20, "render caustics --size 256 --frames 16 -o a.gif"),
    ("render 128³ ktx2", "cloud-shape", 1 << 21, "render cloud-shape -o a.ktx2"),
    ("material 2048² gltf", "stone", 1 << 22, "material stone --for gltf -o ."),
];

/// The looks for surfaces that every release has. How many samples one takes depends on its detail.
const LOOKS: &str = "giraffe mud lakebed foam bubbles stained-glass mosaic scales crystals paper \
                     stone caustics tissue circuit ceramic clouds";

pub fn run() {
    time(LOOKS.split(' ').flat_map(|look| {
        [
            ("render 1024² png", look.into(), 1 << 20, format!("render {look} -o a.png")),
            ("material 2048²", look.into(), 1 << 22, format!("material {look} -o .")),
        ]
    }));
    time(
        RUNS.iter().map(|&(workload, value, samples, line)| {
            (workload, value.into(), samples, line.into())
        }),
    );
}

/// Every feature, as an image and as a volume.
pub fn costs() {
    let shapes = [("noise 2000² npy", "2000", 24), ("noise 200×200×100 npy", "200x200x100", 10)];
    time(features().into_iter().flat_map(|(name, cells, value)| {
        let value = value.map_or("id".into(), |value| value.to_string());
        let flags: String =
            options(&cells).map(|(name, text)| format!(" --{name} {text}")).collect();
        shapes.map(|(workload, size, count)| {
            let tile = if cells.settings().period[0] > 0 { " --tile" } else { "" };
            let line = format!("noise --size {size} --cells {count}{tile} --value {value}{flags}");
            (workload, name.clone(), 4_000_000, line + " -o a.npy")
        })
    }));
}

fn time(runs: impl Iterator<Item = (&'static str, String, usize, String)>) {
    let worley = env::var_os("WORLEY").expect("WORLEY names the command");
    let folder = env::temp_dir().join(format!("worley-bench-{}", process::id()));
    fs::create_dir(&folder).expect("a temporary folder");
    for (workload, value, samples, line) in runs {
        if wanted(workload, &value) {
            let mut command = Command::new(&worley);
            command.args(line.split(' ')).current_dir(&folder).stdout(Stdio::null());
            let bake = || assert!(command.status().is_ok_and(|status| status.success()), "{line}");
            print_row("cli", workload, &value, nanoseconds(samples, bake), None);
        }
    }
    fs::remove_dir_all(folder).expect("the temporary folder is ours");
}
