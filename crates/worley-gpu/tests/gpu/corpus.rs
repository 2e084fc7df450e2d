//! The shaders that every compiler must accept.

#[path = "../../../worley-recipe/tests/recipe/generate.rs"]
mod generate;

use worley::{Density, Identity, Settings, Value, Worley};
use worley_recipe::{LOOKS, Recipe, Shader};

pub const AWKWARD: &str = include_str!("awkward.worley");
pub const SCATTERS: &str = include_str!("scatters.worley");
pub const FEATURES: &str = include_str!("features.worley");
pub const IMAGES: &str = include_str!("images.worley");

/// A pattern from options such as `layout=hex period=5,3`.
pub fn pattern(options: &str) -> Worley {
    let mut settings = Settings { seed: 0xDEAD_BEEF, ..Settings::default() };
    for (name, text) in options.split_whitespace().map(|option| option.split_once('=').unwrap()) {
        if name == "period" {
            for (period, cells) in settings.period.iter_mut().zip(text.split(',')) {
                *period = cells.parse().unwrap();
            }
        } else {
            settings.set(name, text).unwrap();
        }
    }
    settings.build().unwrap()
}

pub fn values(names: &str) -> Vec<Value> {
    names.split(' ').map(|name| name.parse().unwrap()).collect()
}

/// A density with flat parts at the very numbers where cells split, a steep rise and a small spot.
pub fn ramp() -> Density {
    let row = [1.0, 1.0, 4.0, 4.0, 2.5, 40.0, 300.0, 1.0, 64.0, 64.0];
    let values = [row, row, row.map(|points| points / 2.0 + 0.5)].concat();
    Density::from_array(values, &[10, 3], &[-2.5, -1.0], &[2.5, 2.0]).unwrap()
}

/// Recipes that between them have each of the generator's names as a variable and as a member.
fn every_name() -> Vec<String> {
    let mut recipes = Vec::new();
    for names in generate::NAMES.chunks(250) {
        let mut source = String::from("step_0 = p.x + phase\n");
        for (number, name) in names.iter().enumerate() {
            source +=
                &format!("{name} = step_{number} * 0.5\nstep_{} = {name} + p.y\n", number + 1);
        }
        // Whatever a shader calls or declares after them could be hidden by one.
        let last = format!("step_{}", names.len());
        recipes.push(format!("{source}out result_0 = {}", generate::every_call(&last)));
    }
    for names in generate::NAMES.chunks(32) {
        let params: String =
            names.iter().map(|name| format!("param {name} = 1 in 0..2\n")).collect();
        recipes.push(format!("{params}out result_0 = {}", names.join(" + ")));
    }
    recipes
}

/// Each shader with a name, which starts with its kind and ends with its dimensions.
pub fn shaders() -> Vec<(String, Shader)> {
    let mut shaders = Vec::new();
    let looks = LOOKS.iter().map(|look| (look.name, look.source));
    let own = [
        ("awkward", AWKWARD),
        ("scatters", SCATTERS),
        ("images", IMAGES),
        ("features", FEATURES),
        ("flat", "out flat = 1"),
    ];
    for (name, source) in looks.chain(own) {
        for dimensions in [2, 3] {
            let shader = Shader::look(&Recipe::parse(source).unwrap(), dimensions).unwrap();
            // `worley_surface` takes compilers several times as long as the rest.
            let is_whole =
                [("mosaic", 2), ("paper", 3), ("awkward", 2), ("images", 2), ("flat", 3)]
                    .contains(&(name, dimensions));
            let shader = if is_whole { shader.with_lighting() } else { shader.without_surface() };
            shaders.push((format!("look-{name}-{dimensions}"), shader));
        }
    }

    let all = "layout=hex points=2 period=3,4 octaves=2 lacunarity=2.5 warp=1 phase=0 jitter=0.5";
    for dimensions in 2..=4 {
        let noise = |options, values: &[Value]| {
            Shader::noise(&pattern(options), values, dimensions).unwrap()
        };
        let named = [
            ("plain", noise("", &values("f1"))),
            ("poisson", noise("layout=poisson metric=minkowski:3", &values("f2-f1"))),
            ("all", noise(all, &values("f3 round smooth random:2147483648 random:4294967295"))),
            ("uniforms", noise(all, &[]).with_uniforms()),
        ];
        shaders.extend(named.map(|(name, shader)| (format!("noise-{name}-{dimensions}"), shader)));
    }
    let graded =
        Shader::noise(&pattern("variety=0.5 period=4,4"), &values("f2 round size"), 2).unwrap();
    let graded = graded.with_identities(&[Identity::Crack, Identity::Second]).unwrap();
    shaders.push((
        "noise-graded-2".into(),
        graded.with_slopes().unwrap().with_density(&ramp()).unwrap(),
    ));

    for (number, source) in every_name().iter().enumerate() {
        let shader = Shader::look(&Recipe::parse(source).unwrap(), 2).unwrap().without_surface();
        shaders.push((format!("generated-names{number}-2"), shader));
    }

    let written = shaders.len();
    for mut dice in generate::cases(60) {
        let Ok(recipe) = Recipe::parse(&generate::recipe(&mut dice)) else { continue };
        let dimensions = dice.pick(&[2, 3]);
        let shader = Shader::look(&recipe, dimensions).unwrap();
        let shader = if dice.below(2) == 0 { shader.with_uniforms() } else { shader };
        let shader = if dice.below(8) == 0 { shader } else { shader.without_surface() };
        shaders.push((format!("generated-{}-{dimensions}", dice.case), shader));
    }
    assert!(shaders.len() - written >= 30, "too few of the generated recipes are valid");
    shaders
}
