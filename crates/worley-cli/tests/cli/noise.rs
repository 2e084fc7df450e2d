use worley::{Layout, Level, Settings, Value, Worley};

use crate::Folder;

#[test]
fn samples_lie_where_the_manual_says() {
    let folder = Folder::new();
    let cells = Worley::new(5);
    let at = |index: usize, size: f64, across: f64| (index as f64 + 0.5) * (across / size);

    let image: Vec<f32> = folder.array("noise --size 301x150 --cells 7 --origin -3,1e9 --seed 5");
    let volume: Vec<f32> = folder.array("noise --size 6x5x4 --cells 3x2x8 --value edge --seed 5");
    let slice: Vec<f32> = folder.array("noise --size 6 --origin 0,0,2.5,-1 --seed 5 --invert");
    assert_eq!([image.len(), volume.len(), slice.len()], [301 * 150, 120, 36]);
    for (i, &value) in image.iter().enumerate() {
        assert_eq!(
            value,
            cells.f1([-3.0 + at(i % 301, 301.0, 7.0), 1e9 + at(i / 301, 301.0, 7.0)])
        );
    }
    for (i, &value) in volume.iter().enumerate() {
        let position = [at(i % 6, 6.0, 3.0), at(i / 6 % 5, 5.0, 2.0), at(i / 30, 4.0, 8.0)];
        assert_eq!(value, cells.value(Value::Edge, position));
    }
    for (i, &value) in slice.iter().enumerate() {
        assert_eq!(value, 1.0 - cells.f1([at(i % 6, 6.0, 8.0), at(i / 6, 6.0, 8.0), 2.5, -1.0]));
    }
}

#[test]
fn a_tile_repeats_on_every_axis() {
    let folder = Folder::new();
    let tile = |origin| -> Vec<f32> {
        folder.array(&format!(
            "noise --size 64x32 --cells 4 --tile --octaves 3 --warp 0.3 --origin {origin}"
        ))
    };
    assert_eq!(tile("0,0,0.5"), tile("4,-2,4.5"));
    assert_ne!(tile("0,0,0.5"), tile("2,0,0.5"));
}

#[test]
fn chunks_of_a_png_match() {
    let folder = Folder::new();
    folder.run("noise --size 256x256 --cells 8 --value f2 -o whole.png");
    folder.run("noise --size 256x64 --cells 8 --value f2 --origin 0,6 -o bottom.png");
    assert_eq!(folder.pixels("whole.png")[2 * 256 * 192..], folder.pixels("bottom.png"));
}

#[test]
fn threads_and_simd_levels_leave_the_bytes_alone() {
    let folder = Folder::new();
    for command in ["noise --size 500x333 --value round", "render mud --size 300x200 --antialias 2"]
    {
        folder.run(&format!("{command} --threads 1 -o first.png"));
        for level in Level::available() {
            folder.run(&format!("{command} --threads 5 --simd {level} -o other.png"));
            assert!(folder.read("first.png") == folder.read("other.png"), "{command} at {level}");
        }
    }
}

#[test]
fn listed_points_are_where_the_noise_is_zero() {
    let folder = Folder::new();
    let options = "--cells 4x3x2 --layout poisson --points 3 --seed 2 --tile";
    folder.run(&format!("points {options} --origin -1000000.5,0,7 -o points.csv"));
    let text = String::from_utf8(folder.read("points.csv")).unwrap();
    assert_eq!(text.lines().next(), Some("x,y,z,id"));
    let ids: Vec<u32> =
        text.lines().skip(1).map(|row| row.rsplit(',').next().unwrap().parse().unwrap()).collect();

    let settings = Settings {
        layout: Layout::Poisson,
        points: 3,
        seed: 2,
        period: [4, 3, 2, 0],
        ..Settings::default()
    };
    let cells = settings.build().unwrap();
    let expected = cells.points([-1000000.5, 0.0, 7.0], [-999996.5, 3.0, 9.0]).unwrap();
    assert_eq!(ids, expected.map(|point| point.id).collect::<Vec<_>>());
    assert_eq!(folder.array::<u32>(&format!("noise --at points.csv {options} --value id")), ids);
    assert_eq!(
        folder.array::<f32>(&format!("noise --at points.csv {options}")),
        vec![0.0; ids.len()]
    );
}

#[test]
fn a_spreadsheets_csv_gives_a_csv() {
    let folder = Folder::new();
    let expected = format!("x,y,f1\n0.5,-2,{}\n", Worley::new(0).f1([0.5, -2.0]));
    let utf16: Vec<u8> =
        "\u{feff}x\ty\r\n0,5\t-2\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [&b"\xef\xbb\xbfx,y\r\n0.5,-2"[..], b"caf\xe9;x;y\n\xe0;0,5;-2\n", &utf16] {
        folder.write("at.csv", saved);
        assert_eq!(folder.run("noise --at at.csv -o -"), expected);
    }
}

#[test]
fn completions_know_the_options_and_their_values() {
    let script = Folder::new().run("completions bash");
    assert!(["--warp-frequency", "poisson", "godot"].iter().all(|word| script.contains(word)));
}

#[test]
fn an_offsets_axis_is_a_letter_or_a_number() {
    let offset =
        |axis| Folder::new().array::<f32>(&format!("noise --size 4x4x4 --value offset:{axis}"));
    assert_eq!(["x", "y", "z"].map(offset), ["0", "1", "2"].map(offset));
}

/// These are the ranges that come of searching every sample of the survey at the full smoothness.
#[test]
fn ruling_samples_out_leaves_the_range_of_round_alone() {
    for (smoothness, high) in [(0.25, 0.44), (0.5, 0.33), (1.0, 0.075)] {
        let crowded =
            Settings { layout: Layout::Poisson, points: 8, smoothness, ..Settings::default() };
        assert_eq!(crowded.build().unwrap().range(Value::Round, 4), [0.0, high]);
    }
}
