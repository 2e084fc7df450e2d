use std::io::{BufRead, BufReader};
use std::process::Stdio;

use worley_bake::{Encoding, Material, Options, Render};
use worley_recipe::{LOOKS, Recipe};

use crate::{Folder, Watcher};

/// One smooth bump in the middle of the tile, with slopes that are known.
const BUMP: &str = "
    set relief = 0.2
    set light = 1
    wave = 0.5 - 0.5 * cos(6.2831853 * p)
    out height = wave.x * wave.y
    out color = #808080
    out roughness = 1
";

#[test]
fn a_printed_look_renders_as_the_built_in_one() {
    let folder = Folder::new();
    assert_eq!(folder.run("looks").lines().count(), LOOKS.len());
    folder.write("copy.worley", folder.run("looks mud"));
    folder.run("render mud --size 64 --seed 3 --set plates=8 -o look.png");
    folder.run("render copy.worley --size 64 --seed 3 --set plates=8 -o copy.png");
    folder.run("render mud --size 64 --seed 3 -o other.png");
    assert_eq!(folder.read("look.png"), folder.read("copy.png"));
    assert_ne!(folder.read("look.png"), folder.read("other.png"));
}

#[test]
fn without_antialiasing_an_output_is_the_recipes_own() {
    let expected =
        Recipe::look("mud").unwrap().with_shape(&[300, 150]).render("height", &[300, 150]);
    let rendered: Vec<f32> =
        Folder::new().array("render mud --size 300x150 --output height --antialias 1");
    assert!(rendered == expected.unwrap());
}

#[test]
fn edges_are_averaged_in_linear_light() {
    let folder = Folder::new();
    folder.write("half.worley", "out color = mix(#000000, #ffffff, step(0.5, p.x))");
    folder.run("render half.worley --size 3x1 -o half.png");
    assert_eq!(folder.pixels("half.png"), [[0; 3], [188; 3], [255; 3]].as_flattened());
}

#[test]
fn the_lamp_is_at_the_top_left_and_output_is_unlit() {
    let folder = Folder::new();
    folder.write("bump.worley", BUMP);
    folder.run("render bump.worley --size 64 -o lit.png");
    let lit = folder.pixels("lit.png");
    let red = |x: usize, y: usize| lit[3 * (64 * y + x)];
    assert!(red(16, 32) > 132 && red(32, 16) > 132 && red(48, 32) < 120 && red(32, 48) < 120);
    assert!(red(0, 0).abs_diff(128) <= 3, "level ground keeps its colour");
    folder.run("render bump.worley --size 64 --output color -o plain.png");
    assert!(folder.pixels("plain.png").iter().all(|&level| level == 128));
}

#[test]
fn emission_glows_and_light_in_both_outputs_shows_once() {
    let folder = Folder::new();
    let picture = |source: &str, options: &str| -> Vec<f32> {
        folder.write("a.worley", source);
        folder.array(&format!("render a.worley --antialias 1 {options}"))
    };
    let lamp = "out color = rgb(0.25); out emission = rgb(3, 0.5, 0)";
    assert_eq!(picture(lamp, "--size 1"), [3.0, 0.5, 0.25]);
    assert_eq!(picture(lamp, "--size 1x1x1"), [3.0, 0.5, 0.25]);
    assert_eq!(picture(lamp, "--size 1 --output color"), [0.25; 3]);
    let lit = picture(&format!("{lamp}; out height = 0; set light = 1"), "--size 1");
    assert!((lit[0] - lit[2] - 2.75).abs() < 1e-6, "{lit:?}");

    let glass = folder.run("looks stained-glass");
    let unlit_glass = glass.replace("out emission", "daylight");
    assert!(picture(&glass, "--size 64") == picture(&unlit_glass, "--size 64"));
}

#[test]
fn normals_are_the_true_ones_at_any_size() {
    use std::f64::consts::{PI, TAU};
    let folder = Folder::new();
    folder.write("bump.worley", BUMP);
    for (width, height, target, up) in [(64, 64, "blender", 1.0), (400, 200, "unreal", -1.0)] {
        folder.run(&format!("material bump.worley --size {width}x{height} --for {target} -o ."));
        for (index, pixel) in folder.pixels("bump_normal.png").chunks(3).enumerate() {
            let x = TAU * ((index % width) as f64 + 0.5) / width as f64;
            let y = TAU * ((index / width) as f64 + 0.5) / height as f64;
            let rise =
                |along: f64, across: f64| 0.2 * PI * along.sin() * (0.5 - 0.5 * across.cos());
            let normal = [-rise(x, y) * height as f64 / width as f64, up * rise(y, x), 1.0];
            let length = normal.iter().map(|part| part * part).sum::<f64>().sqrt();
            for (&level, part) in pixel.iter().zip(normal) {
                assert!(
                    (f64::from(level) - 127.5 * (1.0 + part / length)).abs() < 0.8,
                    "{target} at {index}"
                );
            }
        }
    }
}

#[test]
fn occlusion_darkens_only_what_lies_low() {
    let folder = Folder::new();
    folder.write("ditch.worley", "out height = step(0.01, abs(p.y - 0.5))");
    let [small, large] = [200, 1000].map(|size| {
        folder.run(&format!("material ditch.worley --size {size} -o ."));
        let ao = folder.pixels("ditch_ao.png");
        assert_eq!([ao[0], ao[size * size * 47 / 100]], [255; 2]);
        ao[size * size / 2]
    });
    assert!(small < 180 && small.abs_diff(large) < 16, "{small} and {large}");
}

#[test]
fn each_target_gets_its_files() {
    let folder = Folder::new();
    for (target, extras) in [
        ("blender", &["mud_height.png"][..]),
        ("godot", &["mud_height.exr", "mud_orm.png", "mud.tres"]),
        ("unity", &["mud_height.png", "mud_metallic_smoothness.png"]),
        ("unreal", &["mud_height.png", "mud_orm.png"]),
        ("gltf", &["mud_height.png", "mud_orm.png", "mud.glb"]),
    ] {
        let said = folder.run(&format!("material mud --size 16 --for {target} -o {target}"));
        let mut expected =
            [extras, &["mud_albedo.png", "mud_normal.png", "mud_roughness.png", "mud_ao.png"]]
                .concat();
        expected.push(".mud.worley-files");
        expected.sort_unstable();
        assert_eq!(folder.names(target), expected);
        assert!(said.contains(if target == "unreal" { "green down" } else { "green up" }));
    }
}

#[test]
fn every_other_output_gets_a_map_and_none_replaces_another() {
    let folder = Folder::new();
    let lamp = "out mask = 0.2; out height = 0; out emission = 0.5; out Normal = vec3(1, 0, 0)";
    folder.write("lamp.worley", lamp);
    let said = folder.run("material lamp.worley --size 1 --for unreal -o .");
    assert_eq!(folder.pixels("lamp_mask.png"), [51]);
    assert_eq!(folder.pixels("lamp_emission.png"), [188; 3]);
    assert_eq!(folder.pixels("lamp_Normal_out.png"), [255, 0, 0]);
    assert_eq!(folder.pixels("lamp_normal.png"), [128, 128, 255]);
    assert!(said.contains("on for lamp_albedo.png and lamp_emission.png, off"), "{said}");

    folder.run("material lamp.worley --size 1 --for godot -o .");
    let resource = String::from_utf8(folder.read("lamp.tres")).unwrap();
    assert!(resource.contains("heightmap_deep_parallax = true"), "{resource}");
    assert!(resource.contains(r#"path="lamp_emission.png" id="emission""#), "{resource}");
    assert!(resource.contains(r#"emission_texture = ExtResource("emission")"#), "{resource}");
}

#[test]
fn bright_emission_keeps_its_hue_and_the_target_gets_the_strength() {
    let folder = Folder::new();
    // The brightest light is in one pixel of the last band.
    let lamp = "out color = #222; out emission = rgb(2, 1, 0) * (min(p.x, p.y) > 0.996 ? 2 : 1)";
    folder.write("lamp.worley", lamp);
    let bake = |target| folder.run(&format!("material lamp.worley --size 256 --for {target} -o ."));
    assert!(bake("blender").contains("with Strength 4."));
    let pixels = folder.pixels("lamp_emission.png");
    assert_eq!([&pixels[..3], &pixels[pixels.len() - 3..]], [[188, 137, 0], [255, 188, 0]]);
    assert!(bake("unity").contains("times 4.") && bake("unreal").contains("times 4."));
    bake("godot");
    assert!(folder.text("lamp.tres").contains("emission_energy_multiplier = 4.00"));
    bake("gltf");
    assert!(String::from_utf8_lossy(&folder.read("lamp.glb")).contains(r#""emissiveStrength":4"#));
}

#[test]
fn a_tall_height_is_scaled_to_its_map() {
    let folder = Folder::new();
    folder.write("a.worley", "set relief = 0.1; out height = pick(p.x, -1, 0, 3, 1 / floor(p.x))");
    let said = folder.run("material a.worley --size 4x1 --antialias 1 -o .");
    assert_eq!(folder.pixels("a_height.png"), [0, 0, 64, 0, 255, 255, 255, 255]);
    assert!(said.contains("spans 0.4000"), "{said}");
    let said = folder.notes("material a.worley --size 4 --antialias 1 --for godot -o .");
    assert!(said.contains("from -1 (black) to 3 (white)"), "{said}");
    assert!(folder.text("a.tres").contains("heightmap_scale = 40.000"));

    folder.write("b.worley", "out height = 0.5; out mask = 3");
    for line in ["render b.worley --output mask -o b.png", "material b.worley -o ."] {
        assert!(folder.notes(&format!("{line} --size 4")).contains("`mask` reaches 3"), "{line}");
    }
    assert_eq!(folder.notes("render b.worley --output mask --size 4 -o b.exr"), "");
}

#[test]
fn frames_step_through_one_loop() {
    let folder = Folder::new();
    folder.write("clock.worley", "out time = phase");
    let times: Vec<f32> = folder.array("render clock.worley --size 1 --frames 4 --phase 0.5");
    assert_eq!(times, [0.5, 0.75, 0.0, 0.25]);
    folder.run("render clock.worley --size 1 --frames 2 --bits 8 -o a_##.png");
    folder.run("render clock.worley --size 1 --frames 2 --bits 8 -o b%03d.png");
    let frames = ["a_00.png", "a_01.png", "b001.png"].map(|name| folder.pixels(name));
    assert_eq!(frames, [[0], [128], [128]]);
    folder.run("render clock.worley --size 1 --bits 8 -o 50%done.png");
    assert_eq!(folder.pixels("50%done.png"), [0]);
}

#[test]
fn infinities_never_come_out_as_nan() {
    let folder = Folder::new();
    folder.write("a.worley", "set light = 1; out color = #888; out height = 1 / floor(2 * p.x)");
    folder.write("b.worley", "out v = (p.x - 0.5) / floor(p.y)");
    for line in ["render a.worley --size 4x1 --antialias 1", "render b.worley --size 1"] {
        assert!(!folder.array::<f32>(line).iter().any(|value| value.is_nan()), "{line}");
    }
}

#[test]
fn a_gif_refuses_a_fourth_channel() {
    let folder = Folder::new();
    folder.write("a.worley", "out v = vec4(p, 0)");
    let output = folder.command("render a.worley -o a.gif").output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(!output.status.success() && message.contains("fourth channel"), "{message}");
}

#[test]
fn watching_survives_a_mistake() {
    let folder = Folder::new();
    folder.write("a.worley", "out level = 0");
    let mut command = folder.command("render a.worley --size 1 --bits 8 --watch -o a.png");
    let mut watcher =
        Watcher(command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap());
    let mut lines = BufReader::new(watcher.0.stderr.take().unwrap()).lines().map(Result::unwrap);
    let mut said =
        || lines.by_ref().take_while(|line| !line.starts_with("Watching")).collect::<String>();

    assert_eq!((said(), folder.pixels("a.png")), (String::new(), vec![0]));
    folder.write("a.worley", "out level = oops");
    assert!(said().contains("oops"));
    assert_eq!(folder.pixels("a.png"), [0]);
    folder.write("a.worley", "out level = 1.0");
    assert_eq!((said(), folder.pixels("a.png")), (String::new(), vec![255]));
}

/// Neither face mirrors the lamp, though a normal between theirs would.
#[test]
fn a_glossy_crease_does_not_sparkle() {
    let folder = Folder::new();
    let ridges = "set light = 1; set relief = 0.25; out color = #000; out roughness = 0
        out height = abs(fract(4 * p.x + 5 * p.y) - 0.5)";
    folder.write("ridges.worley", ridges);
    let picture: Vec<f32> = folder.array("render ridges.worley --size 250");
    let brightest = picture.into_iter().fold(0.0, f32::max);
    assert!(brightest < 0.1, "{brightest}");
}

#[test]
fn the_defaults_in_the_help_are_the_real_ones() {
    fn plain<T: Options>() -> String {
        let values = T::OPTIONS.iter().filter(|option| !option.default.contains(' '));
        values.map(|option| format!(" --{} {}", option.name, option.default)).collect()
    }
    let folder = Folder::new();
    folder.write("a.worley", "out color = fract(p.x + phase)");
    for (line, spelled_out, file) in [
        (
            "render a.worley --size 4 --frames 2 -o a.png",
            plain::<Render>() + &plain::<Encoding>(),
            "a.png",
        ),
        ("material a.worley --antialias 1 -o .", plain::<Material>(), ".a.worley-files"),
    ] {
        assert!(spelled_out.matches("--").count() >= 2);
        let [unasked, asked] = ["", &spelled_out]
            .map(|more| (folder.run(&format!("{line}{more}")), folder.read(file)));
        assert!(unasked == asked, "{line}{spelled_out}");
    }
}
