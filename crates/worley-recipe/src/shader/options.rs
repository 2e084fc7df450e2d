//! A pattern's options as the members of `WorleyOptions`, and numbers read from the uniforms.

use worley::constants::EMPTY_SHARE;
use worley::{Layout, Metric, Settings, Value};

use crate::form::{Action, Expr, Global, GlobalKind, Kind, Library, Scalar, Statement, Ty};

/// One use of cellular or gradient noise.
#[derive(Clone, Debug, Default)]
pub(super) struct Call {
    pub settings: Settings,
    /// The options that change at run time, whatever `settings` has for them.
    pub adjustable: Vec<&'static str>,
    pub is_cells: bool,
    /// The values that are read from it.
    pub values: Vec<Value>,
}

impl Call {
    pub fn reads(&self, value: Value) -> bool {
        self.values.contains(&value)
    }

    /// How many of the nearest points must be right.
    pub fn ranks(&self) -> usize {
        let ranks = self.values.iter().map(|value| match value {
            Value::F2 | Value::F2MinusF1 | Value::F1TimesF2 => 2,
            Value::F3 => 3,
            Value::F4 => 4,
            _ => 1,
        });
        ranks.max().unwrap_or(1)
    }

    pub fn is_crowded(&self) -> bool {
        self.settings.points > 1 || self.settings.layout == Layout::Poisson
    }

    fn is_animated(&self) -> bool {
        self.settings.phase.is_some() || self.adjustable.contains(&"phase")
    }

    /// Whether its points are anywhere but where their hash puts them.
    pub fn moves_points(&self) -> bool {
        let jitters = self.settings.jitter != 1.0 || self.adjustable.contains(&"jitter");
        jitters || self.is_animated() || self.settings.layout == Layout::Hex
    }

    /// The frequency of the warp, and the lacunarity, where they are in use.
    pub fn factors(&self) -> impl Iterator<Item = f32> {
        let Settings { warp, warp_frequency, octaves, lacunarity, .. } = self.settings;
        let warps = warp != 0.0 || self.adjustable.contains(&"warp");
        warps.then_some(warp_frequency).into_iter().chain((octaves > 1).then_some(lacunarity))
    }

    /// Whether the member of `WorleyOptions` with this name makes a difference to it.
    pub fn heeds(&self, name: &str) -> bool {
        self.is_cells || ["octaves", "frequency", "lacunarity", "gain"].contains(&name)
    }

    /// The members of `WorleyOptions` that no uniform can change.
    pub fn switches(&self) -> Vec<(&'static str, Expr)> {
        let Settings { layout, metric, .. } = self.settings;
        let switches = [
            ("hex", layout == Layout::Hex),
            ("poisson", layout == Layout::Poisson),
            ("animated", self.is_animated()),
            ("manhattan", metric == Metric::Manhattan),
            ("chebyshev", metric == Metric::Chebyshev),
            ("minkowski", matches!(metric, Metric::Minkowski(_))),
            ("f2", self.ranks() == 2),
            ("f3", self.ranks() == 3),
            ("f4", self.ranks() == 4),
            ("smoothed", self.reads(Value::Smooth)),
            ("borders", self.reads(Value::Edge) || self.reads(Value::Round)),
            ("rounded", self.reads(Value::Round)),
        ];
        let switches = switches.into_iter().map(|(name, is_on)| (name, is_on.into()));
        switches.chain([("frequency", 1f32.into())]).collect()
    }

    /// All the members of `WorleyOptions` but the seed and the period.
    pub fn members(&self) -> Vec<(&'static str, Expr)> {
        [numbers(&self.settings).into(), self.switches()].concat()
    }
}

/// The members of `WorleyOptions` that a uniform can hold, but for the seed and the period.
pub(super) fn numbers(settings: &Settings) -> [(&'static str, Expr); 12] {
    let exponent = if let Metric::Minkowski(exponent) = settings.metric { exponent } else { 2.0 };
    let int = |count: u32| Expr::from(count.cast_signed());
    [
        ("points", int(settings.points)),
        ("empty_share", EMPTY_SHARE[settings.points as usize - 1].into()),
        ("jitter", settings.jitter.into()),
        ("exponent", exponent.into()),
        ("smoothness", settings.smoothness.into()),
        ("phase", settings.phase.unwrap_or(0.0).into()),
        ("octaves", int(settings.octaves)),
        ("lacunarity", settings.lacunarity.into()),
        ("gain", settings.gain.into()),
        ("warp", settings.warp.into()),
        ("warp_frequency", settings.warp_frequency.into()),
        ("warp_octaves", int(settings.warp_octaves)),
    ]
}

/// Has a function of `text/options.glsl` set these members before it returns.
pub(super) fn set_defaults(library: &mut Library, function: &str, mut members: Vec<(&str, Expr)>) {
    let function = library.function(function);
    let module = &mut library.module;
    let last = module.functions[function].body.pop().expect("it has a body");
    let Action::Return(options) = &last.action else { unreachable!("it ends by returning") };
    members.sort_by_key(|(name, _)| match module.member(options, name).kind {
        Kind::Member(place) => place,
        _ => unreachable!("it is a member"),
    });
    let set = |(name, value)| Statement::assign(module.member(options, name), value);
    let statements: Vec<Statement> = members.into_iter().map(set).collect();
    module.functions[function].body.extend(statements.into_iter().chain([last]));
}

/// Reads `worley_uniforms`, in the order in which [`rows`] packs them.
pub(super) struct Uniforms {
    global: usize,
    words_read: usize,
}

impl Uniforms {
    pub fn new(library: &mut Library, rows: usize) -> Self {
        let (name, kind) = ("uniforms".into(), GlobalKind::Rows(rows));
        library.module.globals.push(Global { name, help: String::new(), kind });
        Self { global: library.module.globals.len() - 1, words_read: 0 }
    }

    /// The array, for the library to pick a row from.
    pub fn all(&self) -> Expr {
        Expr::new(Kind::Global(self.global), Ty::Vector(Scalar::Uint, 4), [])
    }

    pub fn row(&self, row: usize) -> Expr {
        Expr { arguments: vec![row.into()], ..self.all() }
    }

    pub fn next(&mut self, library: &mut Library, ty: Ty) -> Expr {
        if ty.width() > 1 {
            return Expr::vector((0..ty.width()).map(|_| self.next(library, ty.with_width(1))));
        }
        let word = self.row(self.words_read / 4).swizzle([self.words_read % 4]);
        self.words_read += 1;
        if ty == Ty::FLOAT { library.call("from_bits", [word]) } else { word.convert(ty) }
    }
}

/// Packs the components of constants four to a row.
pub(super) fn rows<'a>(values: impl Iterator<Item = &'a Expr>) -> Vec<[u32; 4]> {
    let lanes =
        |it: &Expr| it.constant().expect("a constant").lanes.into_iter().take(it.ty.width());
    let words: Vec<u32> = values.flat_map(lanes).collect();
    words.chunks(4).map(|row| std::array::from_fn(|n| row.get(n).copied().unwrap_or(0))).collect()
}
