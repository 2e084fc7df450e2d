//! The language's words with their explanations, for editors and manuals.

use crate::op::Function;
use crate::program::{Field, Input, PointField};
use worley::Value;

/// A word that an editor can complete and explain.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Word {
    /// Where it can stand.
    pub kind: WordKind,
    /// The word itself.
    pub name: String,
    /// The word in use, such as `sum: s => value`. It may be the name alone.
    pub usage: String,
    /// What it means.
    pub help: String,
}

/// Where a [`Word`] can stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WordKind {
    /// At the start of a statement; or `image`, after a parameter's `=`.
    Keyword,
    /// After `set`.
    Setting,
    /// Anywhere that a value can.
    Input,
    /// Before `(`.
    Function,
    /// Before a `:`, in a call to this function.
    Option(&'static str),
    /// After the dot of `cells(…)`.
    CellValue,
    /// After the dot of the point that a scatter visits: the `s` of `s => …`.
    PointValue,
    /// After the dot of a scatter with `top`.
    TopValue,
}

impl Word {
    /// Its name is the first word of its usage.
    pub(crate) fn new(kind: WordKind, usage: &str, help: &str) -> Self {
        let name = usage.split([' ', '(', ':']).next().unwrap_or(usage);
        Self { kind, name: name.to_owned(), usage: usage.to_owned(), help: help.to_owned() }
    }
}

const KEYWORDS: [(&str, &str); 7] = [
    ("param name = 5 in 2..16", "An adjustable number and its range; or a colour, or an image"),
    ("out name = value", "Names a value, and makes it an output"),
    ("set name = value", "Says how the look is to be shown"),
    ("fn name(a, b) = value", "A function; `{ … return value }` gives it several lines"),
    ("return value", "The result of a function of several lines"),
    ("use \"shapes.worley\"", "Brings in the functions of another file, or of `\"helpers\"`"),
    ("image", "Makes a parameter a picture; `image(data)` holds raw numbers, not colours"),
];

pub(crate) const SETTINGS: [(&str, &str); 4] = [
    ("light", "How strongly the picture is lit by `height`, from 0 to 1"),
    ("relief", "The depth that `height` spans, as a fraction of the tile's shorter side"),
    ("volume", "The look is meant as a volume with this side"),
    ("alpha", "The picture's opacity at each position, from 0 (clear) to 1"),
];

/// The functions that take a function, a name, an image or a whole expression.
const COMPOSING: [(&str, &str); 5] = [
    (
        "scatter(position, count: n, reach: r, sum: s => value)",
        "Adds up a value over every point within reach; `top:` keeps the greatest instead",
    ),
    (
        "look(\"name\", position, ...)",
        "The outputs of a built-in look or a .worley file, with its parameters as options",
    ),
    ("sample(image, position)", "The image's colour there, or a vec4 if it is data"),
    ("sample_alpha(image, position)", "The image's opacity there, from 0 to 1"),
    ("slope(x)", "How fast the number x rises along each axis of `p`: its gradient, as a vec3"),
];

/// The options that are not the engine's.
pub(crate) const OPTIONS: [(&str, &str, &str); 13] = [
    ("cells", "count: n", "Cells across the tile"),
    ("cells", "density: d", "Points in each lattice cell, from 1 to 4096; it may vary with `p`"),
    ("noise", "count: n", "Waves across the tile"),
    ("warp", "count: n", "Waves across the tile"),
    ("warp", "amount: a", "How far the position moves, in tiles"),
    ("scatter", "count: n", "Cells across the tile"),
    ("scatter", "reach: r", "How far a point's shape extends, in cells, up to 3"),
    ("scatter", "sum: s => value", "Adds up the value of each point `s` within reach"),
    ("scatter", "top: s => number", "Keeps the point `s` whose number is the greatest"),
    ("look", "seed: n", "Picks another variation of the look"),
    ("look", "phase: t", "The moment of the look's animation"),
    ("sample", "edge: clamp", "Beyond the image: `wrap` repeats it, and `clamp` extends its rim"),
    ("sample_alpha", "edge: clamp", "As for `sample`"),
];

/// Every function of the language.
pub fn functions() -> impl Iterator<Item = Function> {
    crate::op::functions().chain(COMPOSING.map(|(usage, help)| Function {
        name: usage.split('(').next().unwrap_or(usage),
        usage: usage.to_owned(),
        help,
    }))
}

/// Every built-in word. [`Recipe::functions`](crate::Recipe::functions) has a recipe's own.
pub fn vocabulary() -> Vec<Word> {
    let mut words = Vec::new();
    let mut add = |kind, usage: &str, help: &str| words.push(Word::new(kind, usage, help));
    for (usage, help) in KEYWORDS {
        add(WordKind::Keyword, usage, help);
    }
    for (name, help) in SETTINGS {
        add(WordKind::Setting, name, help);
    }
    for (name, input, ..) in Input::ALL {
        add(WordKind::Input, name, input_help(input));
    }
    for function in functions() {
        add(WordKind::Function, &function.usage, function.help);
    }
    for (function, usage, help) in OPTIONS {
        add(WordKind::Option(function), usage, help);
    }
    for function in ["cells", "noise", "warp", "scatter"] {
        for option in crate::check::engine_options(function) {
            add(WordKind::Option(function), &option.name.replace('-', "_"), option.help);
        }
    }
    for (name, field, _) in Field::ALL {
        add(WordKind::CellValue, name, field_help(field));
    }
    for (name, field, _) in PointField::ALL {
        add(WordKind::TopValue, name, point_help(field));
        if field != PointField::Value {
            add(WordKind::PointValue, name, point_help(field));
        }
    }
    words
}

fn input_help(input: Input) -> &'static str {
    match input {
        Input::Position => "The position: 0 to 1 across the tile on each axis",
        Input::Phase => "The animation's moment, looping from 0 to 1",
        Input::Seed => "The seed of the whole look",
        Input::Aspect => "The tile's sides over the shorter of its width and height",
        Input::Dimensions => "2 or 3",
        Input::Pi => "Half a turn, in radians",
        Input::Tau => "A whole turn, in radians",
        Input::Surface | Input::Footprint(_) => unreachable!("a recipe has no name for it"),
    }
}

fn field_help(field: Field) -> &'static str {
    match field {
        Field::Distance(Value::F1) => "The distance to the nearest point, in cells",
        Field::Distance(Value::F2) => "The distance to the second nearest point",
        Field::Distance(Value::F3) => "The distance to the third nearest point",
        Field::Distance(Value::F4) => "The distance to the fourth nearest point",
        Field::Distance(Value::F2MinusF1) => "f2 - f1: zero on the borders",
        Field::Distance(Value::F1TimesF2) => "f1 * f2",
        Field::Distance(Value::Edge) => "The distance to the cell's border",
        Field::Distance(Value::Round) => "`edge` with rounded corners",
        Field::Distance(Value::Smooth) => "`f1` without creases",
        Field::Distance(_) => "A distance, in cells",
        Field::Id => "The nearest point's id, for `random` and `seed:`",
        Field::Offset => "From the position to the nearest point, in cells",
        Field::Point => "The nearest point, in tiles",
        Field::Cell => "The nearest point's lattice cell",
        Field::Slot => "Which of that cell's points it is",
        Field::Second(_) => "The second nearest point's id, which has an `.offset` and a `.point`",
        Field::Neighbor(_) => "The id across the nearest border, with an `.offset` and a `.point`",
        Field::Crack => "An id for the nearest border, the same from both sides",
        Field::Size => "The scale of the nearest point's cell, in cells",
        Field::Border { rounded: false } => "The distance to the border as it is seen, in tiles",
        Field::Border { rounded: true } => "`border` with rounded corners",
        Field::Slope(_) => unreachable!("a recipe has no name for it"),
    }
}

fn point_help(field: PointField) -> &'static str {
    match field {
        PointField::Value => "The greatest number, or -1e30 with no point in reach",
        PointField::Id => "The point's id, for `random` and `seed:`",
        PointField::Offset => "From the position to the point, in cells",
        PointField::Point => "The point, in tiles",
    }
}
