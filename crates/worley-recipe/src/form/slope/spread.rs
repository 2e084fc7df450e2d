//! How numbers are spread over the whole tile: what a filter fades them to.

use crate::form::Operator::{Add, Multiply};
use crate::form::{Action, Block, Expr, Kind, Library, Origin, Ty};

#[derive(Clone)]
pub(crate) struct Spread {
    pub mean: f32,
    /// Half the width of an even spread that has the same variance.
    pub range: f32,
    pub least: f32,
    pub most: f32,
    pub trends: Vec<Trend>,
}

/// How the mean and the range change as a parameter goes from its value to one of its ends. A
/// shader's parameters can change after it is written.
#[derive(Clone)]
pub(crate) struct Trend {
    pub param: usize,
    pub from: f32,
    pub to: f32,
    pub change: [f32; 2],
}

/// Gives the spread of each component of some expressions that follow some statements.
pub(crate) type Measure<'a> = &'a dyn Fn(&Library, &Block, &[Expr]) -> Vec<Spread>;

/// The expressions whose spreads a filter has asked for. They are measured together, at its end.
#[derive(Default)]
pub(super) struct Spreads {
    asked: Vec<Expr>,
    /// For each of those, a variable for each component.
    variables: Vec<Vec<usize>>,
}

impl Spreads {
    /// For each component, a vec4 of its mean, its range, its least and its most.
    pub fn of(&mut self, library: &mut Library, expr: &Expr, name: &str) -> Vec<Expr> {
        let (module, name) = (&mut library.module, format!("{name}_usual"));
        let at = self.asked.iter().position(|known| known == expr).unwrap_or_else(|| {
            let new = (0..expr.ty.width())
                .map(|_| module.variable(&name, Ty::floats(4), Origin::Temporary));
            self.variables.push(new.collect());
            self.asked.push(expr.clone());
            self.asked.len() - 1
        });
        self.variables[at].iter().map(|&variable| module.local(variable)).collect()
    }

    /// The statements that give those their values. `sharp` is the recipe, unfiltered.
    pub fn declare(self, library: &mut Library, sharp: &Block, measure: Measure) -> Block {
        let spreads = measure(library, sharp, &self.asked);
        let declare = |(variable, Spread { mean, range, least, most, trends })| {
            let start = Expr::floats(&[mean, range, least, most]);
            let value = trends.into_iter().fold(start, |sum, Trend { param, from, to, change }| {
                let param = Expr::new(Kind::Param(param), Ty::FLOAT, []);
                let along = library.call("worley_along", [param, from.into(), to.into()]);
                let change = Expr::floats(&[change[0], change[1], 0.0, 0.0]);
                Expr::operator(Add, [sum, Expr::operator(Multiply, [along, change])])
            });
            Action::Let(variable, Some(value)).into()
        };
        self.variables.into_iter().flatten().zip(spreads).map(declare).collect()
    }
}
