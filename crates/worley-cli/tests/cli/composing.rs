//! Recipes that read other files. `../formats/test_images.py` checks how pictures are decoded.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::{Folder, Watcher};

const PHOTO: &str = "param photo = image; out color = sample(photo, p); out height = p.x";

impl Folder {
    /// Writes a picture of one colour.
    fn paint(&self, name: &str, color: &str) {
        self.write("paint.worley", format!("out color = {color}"));
        self.run(&format!("render paint.worley --size 2 -o {name}"));
    }

    fn refusal(&self, line: &str) -> String {
        let output = self.attempt(line);
        assert!(!output.status.success(), "{line}");
        String::from_utf8(output.stderr).unwrap().replace('\\', "/")
    }
}

#[test]
fn used_files_are_found_from_the_recipe_however_they_are_saved() {
    let folder = Folder::new();
    fs::create_dir_all(folder.path("art/lib")).unwrap();
    folder.write("art/a.worley", "use \"lib/f.worley\"\nout v = f(1)");
    let text = "\u{feff}fn f(x) =\r\n x + look(\"../b.worley\", p, k: 2).v\r\n";
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    folder.write("art/lib/f.worley", utf16);
    let missing = folder.refusal("render art/a.worley -o a.png");
    for words in ["cannot read b.worley", "art/lib/f.worley:2:11", "art/a.worley:1:5"] {
        assert!(missing.contains(words), "{missing}");
    }
    folder.write("art/b.worley", "param k = 0 in 0..2; out v = k");
    assert_eq!(folder.array::<f32>("render art/a.worley --size 1"), [3.0]);
    assert!(folder.refusal("shader art/a.worley -o art/b.worley").contains("is the input"));
}

#[test]
fn every_command_with_a_recipe_takes_a_picture_and_none_writes_over_it() {
    let folder = Folder::new();
    folder.write("a.worley", PHOTO);
    folder.write("model.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    folder.paint("a_albedo.png", "#4080c0");
    let run = |line: &str| folder.notes(&format!("{line} --set photo=a_albedo.png"));
    run("render a.worley --size 1 -o out.png");
    assert_eq!(folder.pixels("out.png"), [0x40, 0x80, 0xc0]);
    run("material a.worley --size 1 -o maps");
    assert_eq!(folder.pixels("maps/a_albedo.png"), [0x40, 0x80, 0xc0]);
    run("mesh a.worley model.obj --triangles 1 -o out.ply");
    assert!(folder.read("out.ply").array_windows().any(|bytes| *bytes == [0x40, 0x80, 0xc0]));
    assert!(run("shader a.worley").contains("bind `photo` as a texture"));

    folder.paint("f_1.png", "#fff");
    for (line, words) in [
        ("render a.worley --set photo=f_1.png -o f_1.png", "is the input"),
        ("render a.worley --set photo=f_1.png --frames 2 -o f_#.png", "is the input"),
        ("material a.worley --set photo=a_albedo.png -o .", "is the input"),
        ("render a.worley --set photo=none.png -o out.png", "cannot read none.png"),
        ("render a.worley --set photo=a.worley -o out.png", "must be PNG, JPEG or EXR"),
        ("render a.worley --set photo= -o out.png", "needs a picture's file"),
    ] {
        let said = folder.refusal(line);
        assert!(said.contains(words), "{line}: {said}");
    }

    // The last frame of an earlier bake would be stale, were it not this one's picture.
    folder.run("render a.worley --size 1 --frames 3 -o g_#.png");
    folder.run("render a.worley --size 1 --frames 2 --set photo=g_2.png -o g_#.png");
    assert!(folder.path("g_2.png").exists());
}

#[test]
fn watching_follows_used_files_and_pictures() {
    let folder = Folder::new();
    folder.write(
        "a.worley",
        "use \"f.worley\"; param photo = image; out color = f(sample(photo, p))",
    );
    folder.paint("photo.png", "#f00");
    let mut command =
        folder.command("render a.worley --size 1 --set photo=photo.png --watch -o a.png");
    let mut watcher =
        Watcher(command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap());
    let mut lines = BufReader::new(watcher.0.stderr.take().unwrap()).lines().map(Result::unwrap);
    let mut said =
        || lines.by_ref().take_while(|line| !line.starts_with("Watching")).collect::<String>();

    assert!(said().contains("cannot read f.worley"));
    folder.write("f.worley", "fn f(color) = color");
    assert_eq!((said(), folder.pixels("a.png")), (String::new(), vec![255, 0, 0]));
    folder.write("f.worley", "fn f(color) = 1 - color");
    assert_eq!((said(), folder.pixels("a.png")), (String::new(), vec![0, 255, 255]));
    folder.paint("photo.png", "#00f");
    assert_eq!((said(), folder.pixels("a.png")), (String::new(), vec![255, 255, 0]));
}

#[test]
fn a_shapes_edge_keeps_its_colour_and_fades_in_alpha() {
    let folder = Folder::new();
    let disc = "inside = distance(p.xy, vec2(0.5)) < 0.4
        out color = inside ? #ff8000 : #000; out height = 0.5; set alpha = inside ? 3 : -1\n";
    for (extra, options) in [("", ""), ("set light = 0.001", ""), ("", "--output color")] {
        folder.write("a.worley", disc.to_owned() + extra);
        folder.run(&format!("render a.worley --size 16 {options} -o a.png"));
        folder.run("material a.worley --size 16 --for godot -o .");
        for pixels in ["a.png", "a_albedo.png"].map(|name| folder.pixels(name)) {
            let pixels = pixels.as_chunks::<4>().0;
            let mut shown = pixels.iter().filter(|pixel| pixel[3] > 0);
            assert!(shown.clone().any(|pixel| pixel[3] < 128));
            assert!(shown.all(|pixel| pixel[..3] == [255, 128, 0]), "{extra} {options}");
            let area = pixels.iter().map(|pixel| f32::from(pixel[3]) / 255.0).sum::<f32>() / 256.0;
            assert!((area - 0.16 * std::f32::consts::PI).abs() < 0.005, "{area}");
        }
    }
    assert!(folder.text("a.tres").contains("transparency = 1"));
    for target in ["blender", "unity", "unreal"] {
        let said = folder.run(&format!("material a.worley --size 4 --for {target} -o {target}"));
        assert!(said.contains("a_albedo.png has straight alpha"), "{said}");
    }
}

#[test]
fn lost_transparency_is_noted_and_an_output_called_alpha_is_only_data() {
    let folder = Folder::new();
    folder.write("model.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    folder.write("a.worley", "out color = #fff; set alpha = 0.5");
    assert!(folder.notes("render a.worley --size 4 -o a.gif").contains("cut at 0.5"));
    assert!(folder.notes("mesh a.worley model.obj -o a.glb").contains("opaque"));
    folder.write("a.worley", "out height = 1; set alpha = 0.5");
    assert!(folder.notes("render a.worley --size 4 -o a.png").contains("has no alpha"));
    folder.write("a.worley", "out color = #fff; out alpha = 0.5");
    assert_eq!(folder.array::<f32>("render a.worley --size 1"), [1.0; 3]);
}
