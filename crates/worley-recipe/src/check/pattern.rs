//! The options of `cells`, `noise`, `warp` and `scatter`. Names and ranges come from
//! [`Settings::OPTIONS`].

use super::options::{Options, spelled};
use super::{Checker, Result, mismatch, require_uniform};
use crate::Type;
use crate::error::{SourceError, Span, suggest};
use crate::limits::{MAX_COST, MAX_COUNT, MAX_PATTERNS};
use crate::program::{Expr, ExprKind, Pattern, Rate};
use crate::syntax::{Argument, Term, TermKind, Word};
use worley::{Density, OptionInfo, OptionKind, Settings};

/// The options that a shader can take as uniforms. The rest shape its code, so they are constants.
const ADJUSTABLE: [&str; 6] = ["jitter", "variety", "smoothness", "phase", "gain", "warp"];

impl Checker<'_> {
    pub(super) fn pattern(&mut self, function: &Word, arguments: &[Argument]) -> Result<Expr> {
        let (pattern, options) = self.placed(function, arguments)?;
        self.admit(&pattern, self.repeats(pattern.position.rate.max(pattern.seed.rate)), function)?;
        let (kind, ty) = match function.text {
            "cells" => (ExprKind::Cells(pattern), Type::Cells),
            "noise" => (ExprKind::Noise(pattern), Type::Number),
            _ => {
                let amount = self.per_axis(options.require(function, "amount", "0.02")?)?;
                (ExprKind::Warp(pattern, Box::new(amount)), Type::Vec3)
            }
        };
        let value = Expr::new(kind, ty);
        Ok(Expr { rate: value.rate.max(Rate::Varying), ..value })
    }

    /// The position and the options that place points, and all the options as given.
    pub(super) fn placed<'t>(
        &mut self,
        function: &Word,
        arguments: &'t [Argument],
    ) -> Result<(Box<Pattern>, Options<'t>)> {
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
            seed: self.seed_option(&options)?,
            settings: Settings::default(),
            adjustable: Vec::new(),
            density: options.get("density").map(|term| self.density(term)).transpose()?,
            own_p: self.instance().own_p(),
            is_seen: false,
        });
        if let Some((density, term)) = pattern.density.as_ref().zip(options.get("density")) {
            self.within(density, term, "density", 1.0, Density::MAX)?;
        }
        for option in Settings::OPTIONS.iter().filter(|option| option.name != "seed") {
            if let Some(term) = options.get(&spelled(option.name)) {
                self.option(&mut pattern, option, term)?;
            }
        }
        Ok((pattern, options))
    }

    pub(super) fn seed_option(&mut self, options: &Options) -> Result<Expr> {
        match options.get("seed") {
            Some(term) => self.typed(term, Type::Id),
            None => Ok(self.instance().seed.clone()),
        }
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
            TermKind::Text(name) if choices.contains(name) => {
                return Err(SourceError::new(&term.span, format!("a {option} takes no quotes"))
                    .with_help(format!("write `{option}: {name}`")));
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
    pub(super) fn admit(&mut self, pattern: &Pattern, repeats: u32, function: &Word) -> Result<()> {
        let refuse = |message: String| {
            Err(SourceError::new(&function.span, message)
                .with_help("use fewer calls, octaves or points"))
        };
        self.patterns += 1;
        if self.patterns > MAX_PATTERNS {
            return refuse(format!(
                "a recipe has at most {MAX_PATTERNS} calls to cells, noise, warp and scatter"
            ));
        }
        self.charge(pattern.cost() * repeats, &function.span)?;
        let settings = pattern.utmost();
        let density = pattern.density.as_ref().map(|_| Density::from_fn(|_| Density::MAX));
        if let Err(error) = settings.build().and_then(|cells| cells.with_density(density)) {
            return Err(SourceError::new(&function.span, error.to_string()));
        }
        if (Settings { period: [MAX_COUNT as u32; 4], ..settings }).build().is_err() {
            return refuse("the last octave is too fine to tile".to_owned());
        }
        Ok(())
    }

    pub(super) fn charge(&mut self, cost: u32, span: &Span) -> Result<()> {
        self.program.cost += cost;
        match self.program.cost {
            ..=MAX_COST => Ok(()),
            cost => {
                let message =
                    format!("this takes the recipe's cost to {cost}, past the limit of {MAX_COST}");
                Err(SourceError::new(span, message)
                    .with_help("use fewer calls, octaves or points, or a shorter reach"))
            }
        }
    }
}
