//! The options of `cells`, `noise` and `warp`. Names and ranges come from [`Settings::OPTIONS`].

use super::expr::seed;
use super::{Checker, Result, mismatch, require_uniform};
use crate::Type;
use crate::error::{SourceError, suggest};
use crate::limits::{MAX_COST, MAX_COUNT, MAX_PATTERNS};
use crate::program::{Expr, ExprKind, Pattern, Rate};
use crate::syntax::{Argument, Term, TermKind, Word};
use worley::{OptionInfo, OptionKind, Settings};

/// The options that a shader can take as uniforms. The rest shape its code, so they are constants.
const ADJUSTABLE: [&str; 5] = ["jitter", "smoothness", "phase", "gain", "warp"];
/// The options that gradient noise shares with cells.
const GRADIENT_OPTIONS: [&str; 4] = ["seed", "octaves", "lacunarity", "gain"];

/// The `name: value` arguments of one call.
struct Options<'a>(Vec<(&'a str, &'a Term<'a>)>);

impl<'a> Options<'a> {
    fn new(function: &str, arguments: &'a [Argument]) -> Result<Self> {
        let engine = Settings::OPTIONS.iter().map(|option| option.name);
        let engine = engine.filter(|name| function == "cells" || GRADIENT_OPTIONS.contains(name));
        let own = ["count"].into_iter().chain((function == "warp").then_some("amount"));
        let known: Vec<String> = own.chain(engine).map(spelled).collect();
        let mut options = Self(Vec::new());
        for Argument { label, value } in arguments {
            let Some(Term { kind: TermKind::Name(name), span, .. }) = label else {
                return Err(SourceError::new(&value.span, "this option needs its name")
                    .with_help("after the position, write options like `count: 8`"));
            };
            if !known.iter().any(|known| known == name) {
                return Err(SourceError::new(span, format!("`{function}` has no option `{name}`"))
                    .with_help(suggest(name, known.iter().map(String::as_str))));
            }
            if options.get(name).is_some() {
                return Err(SourceError::new(span, format!("`{name}` is given twice")));
            }
            options.0.push((name, value));
        }
        Ok(options)
    }

    fn get(&self, name: &str) -> Option<&'a Term<'a>> {
        self.0.iter().find(|option| option.0 == name).map(|option| option.1)
    }

    fn require(&self, function: &Word, name: &str, example: &str) -> Result<&'a Term<'a>> {
        self.get(name).ok_or_else(|| {
            SourceError::new(&function.span, format!("`{}` needs `{name}`", function.text))
                .with_help(format!("add `{name}: {example}`"))
        })
    }
}

/// An engine option's name in a recipe.
fn spelled(name: &str) -> String {
    name.replace('-', "_")
}

impl Checker<'_> {
    pub(super) fn pattern(&mut self, function: &Word, arguments: &[Argument]) -> Result<Expr> {
        let [Argument { label: None, value: position }, options @ ..] = arguments else {
            let name = function.text;
            return Err(SourceError::new(
                &function.span,
                format!("`{name}` needs a position first"),
            )
            .with_help(format!("write {name}(p, count: 8)")));
        };
        let options = Options::new(function.text, options)?;
        let mut pattern = Box::new(Pattern {
            position: self.typed(position, Type::Vec3)?,
            count: self.count(options.require(function, "count", "8")?)?,
            seed: options
                .get("seed")
                .map_or_else(|| Ok(seed()), |term| self.typed(term, Type::Id))?,
            settings: Settings::default(),
            adjustable: Vec::new(),
        });
        for option in Settings::OPTIONS.iter().filter(|option| option.name != "seed") {
            if let Some(term) = options.get(&spelled(option.name)) {
                self.option(&mut pattern, option, term)?;
            }
        }
        self.admit(&pattern, function)?;
        let (kind, ty) = match function.text {
            "cells" => (ExprKind::Cells(pattern), Type::Cells),
            "noise" => (ExprKind::Noise(pattern), Type::Number),
            _ => {
                let amount = self.per_axis(options.require(function, "amount", "0.02")?)?;
                (ExprKind::Warp(pattern, Box::new(amount)), Type::Vec3)
            }
        };
        Ok(Expr { kind, ty, rate: Rate::Varying })
    }

    /// A number for all axes, or a vec3. A vec2 gives z its x.
    fn per_axis(&mut self, term: &Term) -> Result<Expr> {
        let value = self.expr(term)?;
        match value.ty {
            Type::Number | Type::Vec3 => Ok(value),
            Type::Vec2 => {
                Ok(Expr::new(ExprKind::Swizzle(Box::new(value), vec![0, 1, 0]), Type::Vec3))
            }
            found => Err(mismatch(&term.span, "a number, vec2 or vec3", found)),
        }
    }

    fn count(&mut self, term: &Term) -> Result<Expr> {
        let count = require_uniform(self.per_axis(term)?, term, "count")?;
        self.within(&count, term, "count", 1.0, MAX_COUNT)?;
        self.count_by(&count);
        Ok(count)
    }

    fn option(&mut self, pattern: &mut Pattern, option: &OptionInfo, term: &Term) -> Result<()> {
        let (name, what) = (option.name, spelled(option.name));
        let refuse = |error: worley::Error| {
            SourceError::new(&term.span, error.to_string().replace(name, &what))
        };
        if let OptionKind::Choice(choices) = option.kind {
            return pattern.settings.set(name, &self.choice(term, name, choices)?).map_err(refuse);
        }
        let number = if ADJUSTABLE.contains(&name) {
            let value = self.uniform(term, &what)?;
            if value.rate == Rate::Uniform {
                pattern.adjustable.push((name, value));
                return Ok(());
            }
            self.constants.numbers(&value)[0]
        } else {
            self.constant(term, &what)?
        };
        pattern.settings.set_number(name, number.into()).map_err(refuse)
    }

    /// The engine's text for `hex` or `minkowski(3)`.
    fn choice(&mut self, term: &Term, option: &str, choices: &[&str]) -> Result<String> {
        let typed = match &term.kind {
            TermKind::Name(name) if choices.contains(name) && *name != "minkowski" => {
                return Ok((*name).to_owned());
            }
            TermKind::Call(Word { text: "minkowski", .. }, arguments) if arguments.len() == 1 => {
                return Ok(format!(
                    "minkowski:{}",
                    self.constant(&arguments[0].value, "the exponent")?
                ));
            }
            TermKind::Name(name) => name,
            _ => "",
        };
        let choices = choices
            .iter()
            .map(|&name| if name.starts_with("minkowski") { "minkowski(3)" } else { name });
        Err(SourceError::new(&term.span, format!("this is not a {option}"))
            .with_help(suggest(typed, choices)))
    }

    /// Counts a call against the limits, and proves that the engine takes it at any count.
    fn admit(&mut self, pattern: &Pattern, function: &Word) -> Result<()> {
        self.patterns += 1;
        self.program.cost += pattern.cost();
        let warp = if pattern.warps() { 1.0 } else { 0.0 };
        let finest = Settings { period: [MAX_COUNT as u32; 4], warp, ..pattern.settings };
        let message = if self.patterns > MAX_PATTERNS {
            format!("a recipe has at most {MAX_PATTERNS} calls to cells, noise and warp")
        } else if self.program.cost > MAX_COST {
            format!(
                "this takes the recipe's cost to {}, past the limit of {MAX_COST}",
                self.program.cost
            )
        } else if finest.build().is_err() {
            "the last octave is too fine to tile".to_owned()
        } else {
            return Ok(());
        };
        Err(SourceError::new(&function.span, message)
            .with_help("use fewer calls, octaves or points"))
    }
}
