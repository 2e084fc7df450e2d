//! A pattern's options as the members of `WorleyOptions`, and numbers read from the uniforms.

use worley::constants::EMPTY_SHARE;
use worley::{Metric, Settings};

use crate::form::{Action, Expr, Global, GlobalKind, Kind, Library, Scalar, Statement, Ty};

/// The members of `WorleyOptions` that a uniform can hold, but for the seed and the period.
pub(super) fn numbers(settings: &Settings) -> [(&'static str, Expr); 13] {
    let exponent = if let Metric::Minkowski(exponent) = settings.metric { exponent } else { 2.0 };
    let int = |count: u32| Expr::from(count.cast_signed());
    [
        ("points", int(settings.points)),
        ("empty_share", EMPTY_SHARE[settings.points as usize - 1].into()),
        ("jitter", settings.jitter.into()),
        ("variety", settings.variety.into()),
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
