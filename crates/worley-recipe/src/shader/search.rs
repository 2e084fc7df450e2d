//! The search as text, and the constants that it is written in terms of.

use std::sync::LazyLock;

use worley::constants::{GRADIENT_STREAMS, SINE_TERMS, SPREAD, STRIDE};
use worley::{Density, Identity, Value};

use super::call::Call;
use crate::form::{Access, Expr, Library, NO_TOP, Scalar, Static, Text, Ty};

static TEXT: LazyLock<Text> = LazyLock::new(|| {
    Text::parse(&[
        include_str!("text/options.glsl"),
        include_str!("text/vectors.glsl"),
        include_str!("text/hash.glsl"),
        include_str!("text/frame.glsl"),
        include_str!("text/gradient.glsl"),
        include_str!("text/points.glsl"),
        include_str!("text/weights.glsl"),
        include_str!("text/spaced.glsl"),
        include_str!("text/found.glsl"),
        include_str!("text/density.glsl"),
        include_str!("text/search.glsl"),
        include_str!("text/values.glsl"),
        include_str!("text/cells.glsl"),
        include_str!("text/scatter.glsl"),
        include_str!("text/tile.glsl"),
        include_str!("text/color.glsl"),
        include_str!("text/image.glsl"),
        include_str!("text/light.glsl"),
    ])
});

/// Adds the search to a library, in the shape that these calls need.
pub(super) fn include(library: &mut Library, calls: &[Call], is_look: bool) {
    let dimensions = library.dimensions;
    library.include(&TEXT);

    let spreads = |step: usize| -> Vec<u32> {
        (0..dimensions).map(|axis| SPREAD.wrapping_pow((axis * step) as u32)).collect()
    };
    library.define("STRIDES", Expr::hex(&STRIDE[..dimensions]));
    library.define("SPREADS", Expr::hex(&spreads(1)));
    library.define("CHANNEL_SPREADS", Expr::hex(&spreads(dimensions)));
    library.define("WAVES", GRADIENT_STREAMS as usize);
    library.define("SINE", Static::List(SINE_TERMS.map(Expr::from).into()));
    library.define("NO_TOP", NO_TOP);
    library.define("WEIGHT_SPREAD", Expr::hex(&[SPREAD.wrapping_pow(4)]));
    library.define("PRIORITY_SPREAD", Expr::hex(&[SPREAD.wrapping_pow(5)]));
    library.define("AXIS_BITS", Expr::uints(&[1, 2, 4, 8][..dimensions]));
    library.define("LAST_PART", (1u32 << dimensions) - 1);
    library.define("MAX_DENSITY", Density::MAX);
    // The rounds in which `spaced` thins its candidates, and the squared spacing of what is left.
    let (rounds, area) = if dimensions == 2 { (3, 2.0) } else { (1, 4f32.powf(2.0 / 3.0)) };
    library.define("ROUNDS", rounds);
    library.define("SPACED_AREA", area);

    let any = |needs: &dyn Fn(&Call) -> bool| calls.iter().any(needs);
    let has_period = |call: &Call| call.settings.period[..dimensions].iter().any(|&it| it > 0);
    library.define("LOOK", is_look);
    library.define("PERIODIC", any(&has_period));
    library.define("SCALED", any(&|call| call.factors().count() > 0));
    library.define("FRACTAL", any(&|call| call.is_cells && call.settings.octaves > 1));
    // The plain noise and tiles say otherwise where they need to.
    library.define("TABLE", false);
    library.define("BROAD", false);
    library.define("LANES", 0);

    let randoms = randoms(calls.iter().flat_map(|call| &call.values));
    library.define("RANDOMS", randoms.len());
    let randoms = randoms.iter().map(|n| n.cast_signed().into());
    library.define("RANDOM", Static::List(randoms.collect()));

    let (whole, width) = if is_look { (Scalar::Float, 3) } else { (Scalar::Int, dimensions) };
    library.define("Vector", Static::Type(Ty::floats(width)));
    library.define("Cell", Static::Type(Ty::Vector(whole, width)));
    library.define("Slot", Static::Type(Ty::Vector(whole, 1)));
}

/// The numbers of the random values among these, each once.
fn randoms<'a>(values: impl IntoIterator<Item = &'a Value>) -> Vec<u32> {
    let number = |value: &Value| if let Value::Random(n) = *value { Some(n) } else { None };
    let numbers: std::collections::BTreeSet<u32> = values.into_iter().filter_map(number).collect();
    numbers.into_iter().collect()
}

/// Makes what a call asks for, and the nearest point, the members of `WorleyCells` that a caller may
/// read.
pub(super) fn expose(library: &mut Library, call: &Call, has_slopes: bool) {
    let values = &call.values;
    let (cells, mut randoms) = (library.structure("WorleyCells"), randoms(values).into_iter());
    let mut wanted: Vec<String> = values.iter().map(|&value| member_of(value)).collect();
    // An offset is exposed along all its axes.
    wanted.iter_mut().for_each(|name| name.truncate(name.find('.').unwrap_or(name.len())));
    wanted.extend(values.iter().filter(|_| has_slopes).filter_map(|&value| slope_member_of(value)));
    wanted.extend(call.identities.iter().map(Identity::to_string));
    wanted.extend(["id", "offset", "cell", "slot"].map(String::from));
    for member in &mut library.module.structs[cells].members {
        if member.name.starts_with("random") {
            member.name = member_of(Value::Random(randoms.next().expect("there is one for each")));
        }
        if wanted.contains(&member.name) {
            member.access = Access::Read;
        }
    }
    if call.is_tiled {
        let samples = library.structure("WorleyTileCells");
        library.module.structs[samples].members.iter_mut().for_each(|it| it.access = Access::Read);
    }
}

/// Where `WorleyCells` holds a value.
pub(super) fn member_of(value: Value) -> String {
    let along =
        |vector: &str, axis: usize| format!("{vector}.{}", ["x", "y", "z", "w"][axis.min(3)]);
    String::from(match value {
        Value::F1 => "f1",
        Value::F2 => "f2",
        Value::F3 => "f3",
        Value::F4 => "f4",
        Value::F2MinusF1 => "f2_minus_f1",
        Value::F1TimesF2 => "f1_times_f2",
        Value::Edge => "edge",
        Value::Round => "rounded",
        Value::Smooth => "smoothed",
        Value::Random(n) => return format!("random{n}"),
        Value::Size => "size",
        Value::Offset(axis) => return along("offset", axis),
        Value::SecondOffset(axis) => return along("second_offset", axis),
        Value::NeighborOffset(axis) => return along("neighbor_offset", axis),
        _ => unreachable!("this crate pins the engine's version, and a test exports every value"),
    })
}

/// Where it holds a value's gradient, if the value has one.
pub(super) fn slope_member_of(value: Value) -> Option<String> {
    match value {
        Value::Random(_) | Value::Size => None,
        Value::Offset(axis) | Value::SecondOffset(axis) | Value::NeighborOffset(axis) => {
            Some(format!("offset_slope{axis}"))
        }
        distance => Some(format!("{}_slope", member_of(distance))),
    }
}
