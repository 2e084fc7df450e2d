//! Finds the patterns that a look's functions use, and what they read from each.

use std::collections::BTreeMap;

use worley::Identity;

use crate::form::{Kind, Module, Ty, each_expr};
use crate::program::Field;
use crate::shader::call::Call;

#[derive(Default)]
pub(super) struct Calls {
    /// By their places among the module's patterns.
    pub patterns: BTreeMap<usize, Call>,
    /// The function for each [`Call::density`], from 1.
    pub densities: Vec<usize>,
}

impl Calls {
    pub fn add(&mut self, module: &Module, function: usize) {
        each_expr(&module.functions[function].body, &mut |expr| match expr.kind {
            Kind::Cells(index) | Kind::Noise(index) | Kind::Waves(index) => {
                self.add_pattern(module, index, expr.kind == Kind::Cells(index));
            }
            Kind::Field(field) if let Ty::Cells(index) = expr.arguments[0].ty => {
                let call = self.patterns.get_mut(&index).expect("a search comes before its use");
                match field {
                    Field::Distance(value) | Field::Slope(value) => call.values.push(value),
                    Field::Second(_) => call.identities.push(Identity::Second),
                    Field::Neighbor(_) | Field::Crack => call.identities.push(Identity::Neighbor),
                    _ => {}
                }
            }
            _ => {}
        });
    }

    fn add_pattern(&mut self, module: &Module, index: usize, is_cells: bool) {
        let pattern = &module.patterns[index];
        let mut settings = pattern.settings;
        // The engine knows a Minkowski exponent of 1 or 2 for the metric that it is.
        settings.metric = settings.build().map_or(settings.metric, |it| it.settings().metric);
        let call = Call {
            settings,
            adjustable: pattern.adjustable.clone(),
            is_cells,
            is_projected: pattern.has_jacobian,
            is_blurred: pattern.has_blur,
            density: pattern.density.map_or(0, |function| self.number(module, function)),
            ..Call::default()
        };
        self.patterns.entry(index).or_insert(call);
    }

    /// Each entry point has lowered the same densities, under the same names. One copy serves all.
    fn number(&mut self, module: &Module, density: usize) -> usize {
        let is_same =
            |&known: &usize| module.functions[known].name == module.functions[density].name;
        1 + self.densities.iter().position(is_same).unwrap_or_else(|| {
            self.densities.push(density);
            self.densities.len() - 1
        })
    }
}
