//! Recipes on one thread: their overhead on the engine, mud against a node tree, every look, and
//! what `scatter` and functions cost.

use harness::{Block, Field, Peer, Shape, fastest_peer, nanoseconds, print_row, time_fill, wanted};
use worley::{Value, Worley};
use worley_recipe::{LOOKS, Recipe, tile};

use crate::features::{features, options};

/// The example of the language, which the peers imitate. The built-in look does more.
const MUD: &str = include_str!("../../../crates/worley-recipe/tests/recipe/mud.worley");

pub fn run() {
    for (dimensions, per_cell) in [(2, 4), (2, 64), (3, 32)] {
        for (name, value) in [("f1", Value::F1), ("edge", Value::Edge)] {
            let workload = format!("cells{dimensions}d_{per_cell}");
            if wanted(&workload, name) {
                bare_cells(&workload, Field::new(dimensions, per_cell), value);
            }
        }
    }
    let mud = Recipe::parse(MUD).unwrap();
    for (workload, size) in [("mud2d", &[1024; 2][..]), ("mud3d", &[128; 3])] {
        for (value, outputs) in [("height", &["height"][..]), ("all", &["height", "color"])] {
            if wanted(workload, value) {
                let ns = time(&mud, outputs, size);
                print_row("recipe", workload, value, ns, fastest_peer(workload, value));
            }
        }
    }
    for look in LOOKS.iter().filter(|look| wanted(&format!("look_{}", look.name), "all")) {
        let recipe = Recipe::look(look.name).unwrap();
        let outputs: Vec<_> = recipe.outputs().iter().map(|output| output.name.as_str()).collect();
        let size = if recipe.volume().is_some() { &[64; 3][..] } else { &[1024; 2] };
        let (workload, ns) = (format!("look_{}", look.name), time(&recipe, &outputs, size));
        print_row("recipe", &workload, "all", ns, fastest_peer(&workload, "all"));
    }
    for (workload, size, count) in [
        ("image_170", &[1020; 2][..], 6),
        ("image_25", &[1000; 2], 40),
        ("volume_25", &[100; 3], 4),
    ] {
        let cells = format!("cells(p, count: {count}).f1");
        let scatter = format!("scatter(p, count: {count}, reach: 1, sum: s => length(s.offset))");
        beside(
            (workload, "scatter"),
            size,
            &format!("out v = {scatter}"),
            ("f1", &format!("out v = {cells}")),
        );
        let called = format!(
            "fn ring(d, age) = sin(40 * (d - age)) * (1 - age)\nout v = ring({cells}, 0.3)"
        );
        let written_out = format!("out v = sin(40 * ({cells} - 0.3)) * (1 - 0.3)");
        beside((workload, "function"), size, &called, ("written out", &written_out));
    }
}

/// A recipe beside another, which has a name.
fn beside(
    (workload, value): (&str, &str),
    size: &[usize],
    ours: &str,
    (name, other): (&str, &str),
) {
    if wanted(workload, value) {
        let [ns, other] =
            [ours, other].map(|source| time(&Recipe::parse(source).unwrap(), &["v"], size));
        print_row("recipe", workload, value, ns, Some(Peer { name: name.into(), ns: other }));
    }
}

/// A recipe that only calls `cells`, beside the same call to the engine.
fn bare_cells(workload: &str, field: Field, value: Value) {
    let source = format!("out v = cells(p, count: {}).{value}", field.cells());
    let sampler = Recipe::parse(&source).unwrap().sampler(&["v"], field.dimensions).unwrap();
    let grid = tile(&vec![field.side(); field.dimensions]);
    let ns = time_fill(grid.len(), |out| sampler.fill(&grid, &mut [out]).unwrap());
    let tiled = harness::Workload::Grid(Field { tiled: true, ..field });
    let direct =
        Peer { name: "direct call".into(), ns: crate::engine::time(Worley::new(0), tiled, value) };
    print_row("recipe", workload, &value.to_string(), ns, Some(direct));
}

/// Every feature in a recipe that only calls `cells`, beside the same call to the engine.
pub fn costs() {
    let shapes = [("image", &[1000, 1000][..], 12), ("volume", &[64, 64, 64], 3)];
    for (name, cells, value) in features() {
        let arguments = options(&cells).map(|(name, text)| match text.split_once(':') {
            Some((metric, power)) => format!(", {name}: {metric}({power})"),
            None => format!(", {name}: {text}"),
        });
        let arguments: String = arguments.collect();
        for (workload, size, count) in shapes.into_iter().filter(|shape| wanted(shape.0, &name)) {
            let call = format!("cells(p, count: {count}{arguments})");
            let reading = match value {
                // An id can't be an output.
                None | Some(Value::Random(_)) => format!("random({call}.id)"),
                Some(value) => {
                    format!("{call}.{value}").replace('-', "_minus_").replace('*', "_times_")
                }
            };
            let recipe = Recipe::parse(&format!("out v = {reading}")).unwrap();
            let block = Block::new(size, size[0] as f64 / f64::from(count));
            let ns = crate::costs::time(cells.with_period([count; 3]), value, Shape::Grid(block));
            let direct = Peer { name: "direct call".into(), ns };
            print_row("recipe", workload, &name, time(&recipe, &["v"], size), Some(direct));
        }
    }
}

/// Compiling is part of the time.
fn time(recipe: &Recipe, outputs: &[&str], size: &[usize]) -> f64 {
    let grid = tile(size);
    let buffer = |name: &&str| vec![1.0; grid.len() * recipe.output(name).unwrap().channels()];
    let mut buffers: Vec<_> = outputs.iter().map(buffer).collect();
    let mut buffers: Vec<_> = buffers.iter_mut().map(Vec::as_mut_slice).collect();
    nanoseconds(grid.len(), || {
        recipe.sampler(outputs, size.len()).unwrap().fill(&grid, &mut buffers).unwrap();
    })
}
