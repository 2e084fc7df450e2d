//! Variety, density and spaced points; neighbours and slopes.

use worley::{Density, Graded, Grid, Identity, Settings, Value};

use crate::Folder;

/// A folder with `map.png`: black, a third of white, and white, from left to right.
fn with_map() -> Folder {
    let (folder, mut bytes) = (Folder::new(), Vec::new());
    let mut writer = png::Encoder::new(&mut bytes, 3, 1).write_header().unwrap();
    writer.write_image_data(&[0, 85, 255]).unwrap();
    writer.finish().unwrap();
    folder.write("map.png", bytes);
    folder
}

fn pattern(variety: f32, density: Option<Density>) -> Graded {
    Settings { variety, ..Settings::default() }.build().unwrap().with_density(density).unwrap()
}

/// The header, and the numbers of each row.
fn table(text: &str) -> (&str, Vec<Vec<f64>>) {
    let (header, rows) = text.split_once('\n').unwrap();
    (header, rows.lines().map(|row| row.split(',').map(|n| n.parse().unwrap()).collect()).collect())
}

#[test]
fn a_map_covers_the_picture_or_its_box_with_the_stated_range() {
    let folder = with_map();
    let grid = Grid::new([32, 16], 0.125).with_origin([-1.0, 2.0]);
    for (options, values, [min, max]) in [
        ("", [1.0, 22.0, 64.0], [[-1.0, 2.0], [3.0, 4.0]]),
        (
            "--density-range 31,1 --density-box -2,0,1,9",
            [31.0, 21.0, 1.0],
            [[-2.0, 0.0], [1.0, 9.0]],
        ),
    ] {
        let density = Density::from_array(values.into(), &[3, 1], &min, &max).unwrap();
        let mut expected = vec![0.0; grid.len()];
        pattern(0.5, Some(density)).fill(&grid, Value::Edge, &mut expected).unwrap();
        let line = "noise --size 32x16 --cells 4 --origin -1,2 --value edge --variety 0.5 --density map.png";
        assert_eq!(folder.array::<f32>(&format!("{line} {options}")), expected, "{options}");
    }
}

#[test]
fn every_id_is_the_engines() {
    let (folder, grid) = (Folder::new(), Grid::new([32, 32], 0.25));
    for name in Identity::NAMES {
        let mut expected = vec![0; grid.len()];
        let output = name.parse::<Identity>().unwrap().output(&mut expected);
        pattern(1.0, None).fill_many(&grid, &mut [output]).unwrap();
        assert_eq!(
            folder.array::<u32>(&format!("noise --size 32 --variety 1 --value {name}")),
            expected
        );
    }
}

#[test]
fn slopes_match_differences() {
    let folder = Folder::new();
    let line = "noise --size 200 --cells 2 --value smooth --octaves 2 --warp 0.2";
    let values: Vec<f32> = folder.array(line);
    for (axis, next) in [("x", 1), ("y", 200)] {
        let slopes: Vec<f32> = folder.array(&format!("{line} --slope {axis}"));
        let is_close = |&at: &usize| {
            (50.0 * (values[at + next] - values[at - next]) - slopes[at]).abs() < 0.05
        };
        let close = (200..199 * 200).filter(is_close).count();
        assert!(close > 198 * 200 * 9 / 10, "{close} along {axis}");
    }
}

#[test]
fn default_ranges_use_the_greys_and_hardly_clip() {
    let folder = with_map();
    for options in [
        "--variety 1",
        "--variety 1 --value size",
        "--variety 0.5 --value edge",
        "--layout spaced",
        "--value edge --slope x",
        "--value f1 --slope y --octaves 3 --warp 0.3",
        "--density map.png --value edge",
        "--density map.png --value size",
    ] {
        folder.run(&format!("noise --size 200 --cells 20 --bits 8 {options} -o a.png"));
        let mut greys = folder.pixels("a.png");
        greys.sort_unstable();
        let [dark, light] = [greys[40], greys[greys.len() - 40]];
        assert!(light - dark > 100, "{options}: {dark} to {light}");
        // A plain slope may be at its limit all over a cell, and so may a size.
        let may_be_white = options.contains("slope") || options.contains("size");
        assert!(light < 255 || may_be_white, "{options}");
    }
}

#[test]
fn points_labels_and_outlines_agree_on_which_points_have_cells() {
    let folder = with_map();
    let options = "--cells 6 --tile --variety 0.8 --density map.png --density-range 1,9";
    let listed = folder.run(&format!("points {options}"));
    let (header, rows) = table(&listed);
    assert_eq!(header, "x,y,id,size,weight,has_cell");
    let [left, right] =
        [0.0, 4.0].map(|x| rows.iter().filter(|row| (x..x + 2.0).contains(&row[0])).count());
    assert!(right > 3 * left && rows.iter().any(|row| row[5] == 0.0), "{left} and {right}");

    let labels: Vec<u32> = folder.array(&format!("noise --size 96 --value label {options}"));
    let ids: Vec<u32> = folder.array(&format!("noise --size 96 --value id {options}"));
    for (label, id) in labels.into_iter().zip(ids) {
        let row = &rows[label as usize];
        assert_eq!([row[2], row[5]], [id.into(), 1.0]);
    }

    folder.run(&format!("outline {options} -o a.geojson"));
    let drawing: serde_json::Value = serde_json::from_slice(&folder.read("a.geojson")).unwrap();
    let (mut area, mut drawn) = (0.0, Vec::new());
    for piece in drawing["features"].as_array().unwrap() {
        let ring: Vec<[f64; 2]> =
            serde_json::from_value(piece["geometry"]["coordinates"][0].clone()).unwrap();
        area += ring.array_windows().map(|[a, b]| a[0] * b[1] - a[1] * b[0]).sum::<f64>() / 2.0;
        drawn.push(["id", "weight"].map(|name| piece["properties"][name].as_f64().unwrap()));
    }
    assert!((area - 200.0 * 200.0).abs() < 0.01, "{area}");
    assert!(rows.iter().all(|row| drawn.contains(&[row[2], row[4]]) == (row[5] == 1.0)));
}

#[test]
fn spaced_points_are_a_cell_apart() {
    let listed = Folder::new().run("points --cells 20 --layout spaced");
    let (header, rows) = table(&listed);
    assert!(header == "x,y,id" && rows.len() > 170, "{}", rows.len());
    for (index, a) in rows.iter().enumerate() {
        assert!(rows[..index].iter().all(|b| (a[0] - b[0]).hypot(a[1] - b[1]) >= 1.0));
    }
}

#[test]
fn combinations_with_no_meaning_are_refused_by_name() {
    let folder = with_map();
    for (line, name) in [
        ("noise --variety 2 -o a.png", "--variety"),
        ("noise --variety 0.5 --metric manhattan -o a.png", "--variety"),
        ("noise --layout spaced --jitter 0.5 -o a.png", "--jitter"),
        ("noise --layout spaced --size 4x4x4x4 -o a.npy", "--layout"),
        ("points --layout spaced --cells 2x2x2x2", "--layout"),
        ("noise --value crack --metric chebyshev -o a.png", "--value"),
        ("noise --value neighbor --invert -o a.png", "--invert"),
        ("noise --value offset:z -o a.png", "--value"),
        ("noise --slope z -o a.png", "--slope"),
        ("noise --slope up -o a.png", "--slope"),
        ("noise --slope x --value size -o a.png", "--slope"),
        ("noise --slope x --value label -o a.png", "--slope"),
        ("noise --density map.png --layout spaced -o a.png", "--density"),
        ("points --density map.png --points 2", "--density"),
        ("outline --density map.png --layout hex -o a.svg", "--density"),
        ("noise --density map.png --density-range 0,5 -o a.png", "--density-range"),
        ("noise --density map.png --density-range 5 -o a.png", "--density-range"),
        ("noise --density map.png --density-box 1,1,0,nan -o a.png", "--density-box"),
        ("noise --density-range 1,5 -o a.png", "--density"),
        ("noise --density map.png -o map.png", "--out"),
        ("points --density map.png --density-range 1,4096 --cells 200", "--cells"),
        ("outline --density map.png --density-range 1,4096 --cells 30 -o a.svg", "--cells"),
    ] {
        let output = folder.attempt(line);
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.code() == Some(2) && said.contains(name), "{line}: {said}");
        assert!(output.stdout.is_empty(), "{line}");
    }
    assert_eq!(folder.names(""), ["map.png"]);
}
