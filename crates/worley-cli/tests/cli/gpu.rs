//! `worley shader` and `--gpu`. The tests of `worley-gpu` compile and run the shaders themselves.

use worley::{Identity, Value, Worley};
use worley_recipe::{Language, Recipe, Shader};

use crate::Folder;

fn refusal(output: std::process::Output) -> (i32, String) {
    (output.status.code().unwrap(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn shader_prints_what_the_library_does() {
    let folder = Folder::new();
    let mut mud = Recipe::look("mud").unwrap().with_seed(4);
    mud.set("plates", "8").unwrap();
    folder
        .run("shader mud --set plates=8 --seed 4 --dim 3 --output height --prefix mud -o mud.wgsl");
    let look = Shader::outputs(&mud, &["height"], 3).unwrap().with_prefix("mud").unwrap();
    assert_eq!(folder.read("mud.wgsl"), look.source(Language::Wgsl).as_bytes());

    let pattern = Worley::new(7).with_jitter(0.5).with_period([8, 4]);
    let noise = Shader::noise(&pattern, &[Value::F2, Value::Edge], 2).unwrap();
    let printed =
        folder.run("shader --lang hlsl --value f2,edge,id --seed 7 --jitter 0.5 --period 8x4");
    assert_eq!(printed, noise.source(Language::Hlsl));

    let noise = noise.with_identities(&[Identity::Crack]).unwrap().with_slopes().unwrap();
    let printed =
        folder.run("shader --value f2,crack,edge --slopes --seed 7 --jitter 0.5 --period 8x4");
    assert_eq!(printed, noise.source(Language::Glsl));
    let short = Shader::look(&Recipe::look("mud").unwrap().with_endless(true), 2).unwrap();
    assert_eq!(
        folder.run("shader mud --short --endless"),
        short.without_surface().source(Language::Glsl)
    );
}

#[test]
fn shader_names_the_option_at_fault() {
    let folder = Folder::new();
    for (line, option) in [
        ("mud --jitter 0.5", "--jitter"),
        ("mud --dim 4", "--dim"),
        ("mud --output colour", "--output"),
        ("--lang metal", "--lang"),
        ("--prefix My-Noise", "--prefix"),
        ("--period 1x2x3", "--period"),
        ("--value edge --metric manhattan", "--value"),
        ("--value crack --metric manhattan", "--value"),
        ("--value size --slopes", "--slopes"),
        ("mud --density map.png", "--density"),
    ] {
        let (status, message) = refusal(folder.attempt(&format!("shader {line} -o a.glsl")));
        assert!(status == 2 && message.contains(option), "{line}: {message}");
    }
    assert!(folder.names(".").is_empty());
}

#[test]
fn the_gpu_bakes_what_the_cpu_does() {
    let folder = Folder::new();
    let line = "noise --size 150x333 --origin -1e9,5 --value f2-f1";
    let [cpu, gpu] = ["", " --gpu"].map(|flag| folder.array::<f32>(&format!("{line}{flag}")));
    assert!(cpu.len() == gpu.len() && cpu.iter().zip(gpu).all(|(a, b)| (a - b).abs() < 1e-4));
    let [cpu, gpu] = ["", "--gpu"]
        .map(|flag| folder.array::<u32>(&format!("noise --size 40 --value id {flag}")));
    assert_eq!(cpu, gpu);

    let recipe = "c = cells(p, count: 3)\nset light = 1\nout height = c.f1\nout color = mix(#f00, #08f, c.f2)";
    folder.write("a.worley", recipe);
    let [cpu, gpu] = ["", "--gpu"].map(|flag| {
        folder.run(&format!("render a.worley --size 48x40 -o a.png {flag}"));
        folder.pixels("a.png")
    });
    assert!(cpu.iter().zip(gpu).all(|(a, b)| a.abs_diff(b) <= 1));
    folder.run("material a.worley --size 16 -o cpu");
    folder.run("material a.worley --size 16 -o gpu --gpu");
    assert_eq!(folder.names("cpu"), folder.names("gpu"));
    for map in ["albedo", "normal"] {
        let [cpu, gpu] = ["cpu", "gpu"].map(|maps| folder.pixels(&format!("{maps}/a_{map}.png")));
        assert!(cpu.iter().zip(gpu).all(|(a, b)| a.abs_diff(b) <= 1), "{map}");
    }
}

#[test]
fn the_gpu_takes_densities_slopes_and_every_id() {
    let folder = Folder::new();
    folder.run("noise --size 8 -o map.png");
    let line = "noise --size 16 --cells 2 --density map.png --density-range 1,4";
    let [cpu, gpu] =
        ["", "--gpu"].map(|flag| folder.array::<f32>(&format!("{line} --slope y {flag}")));
    assert!(cpu.len() == gpu.len() && cpu.iter().zip(gpu).all(|(a, b)| (a - b).abs() < 1e-3));
    let [cpu, gpu] = ["", "--gpu"]
        .map(|flag| folder.array::<u32>(&format!("noise --size 16 --value crack {flag}")));
    assert_eq!(cpu, gpu);
    assert!(folder.notes("shader --density map.png -o a.glsl").contains("`worley_image_density`"));
    assert!(folder.text("a.glsl").contains("worley_image_density"));
    let (status, message) = refusal(folder.attempt("render mud --projection cube --gpu -o a.png"));
    assert!(status == 2 && message.contains("--projection"), "{message}");
}

#[test]
fn no_adapter_is_a_clear_error() {
    let folder = Folder::new();
    let output = folder.command("noise --gpu -o a.png").env("WGPU_BACKEND", "noop").output();
    let (status, message) = refusal(output.unwrap());
    assert!(status == 1 && message.contains("found no GPU"), "{message}");
    assert!(folder.names(".").is_empty());
}
