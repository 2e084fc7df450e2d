//! Draws each of a recipe's names to its true mean, as the patterns that it is made of fade.
//!
//! The filter takes the arguments of an operation to be independent. Where they are not, as in a
//! mask times what it masks, its mean can be far off, and the error would grow from name to name.

use std::collections::BTreeSet;

use super::calls::{lane, varies};
use super::{Pass, Rows};
use crate::form::{Expr, Kind, Ty};
use crate::program::Input;

/// The patterns that a number is made of. `None` if it has no mean that can be measured beforehand:
/// it depends on `p` itself, or on a colour or an image that may yet be changed.
pub(super) type Makeup = Option<BTreeSet<usize>>;

pub(super) fn union(parts: impl IntoIterator<Item = Makeup>) -> Makeup {
    parts.into_iter().try_fold(BTreeSet::new(), |all, part| Some(&all | &part?))
}

impl Pass<'_> {
    /// One for each component of an expression that is not filtered yet.
    pub(super) fn makeup(&self, expr: &Expr) -> Vec<Makeup> {
        let width = expr.ty.width();
        let given = || expr.arguments.iter().map(|argument| self.makeup(argument));
        let whole = match expr.kind {
            Kind::Local(variable) if let Some(known) = self.state().makeups.get(&variable) => {
                return known.clone();
            }
            Kind::Swizzle(ref components) => {
                let whole = self.makeup(&expr.arguments[0]);
                return components.iter().map(|&at| whole[at].clone()).collect();
            }
            Kind::Construct => {
                return given()
                    .flatten()
                    .collect::<Vec<_>>()
                    .into_iter()
                    .cycle()
                    .take(width)
                    .collect();
            }
            Kind::Cells(pattern) | Kind::Noise(pattern) => Some([pattern].into()),
            Kind::Input(Input::Position) | Kind::Sample { .. } | Kind::Slope => None,
            Kind::Param(_) if expr.ty != Ty::FLOAT => None,
            // Nearly everything with vectors in and out works on each component by itself.
            _ => {
                let given: Vec<_> = given().collect();
                let part = |at: usize| {
                    union(
                        given
                            .iter()
                            .flat_map(|it| if it.len() == width { &it[at..=at] } else { it })
                            .cloned(),
                    )
                };
                return (0..width).map(part).collect();
            }
        };
        vec![whole; width]
    }

    /// Changes the filtered value of one of the recipe's names, and gives its new rows.
    pub(super) fn anchor(&mut self, variable: usize, value: &mut Expr, mut rows: Rows) -> Rows {
        let makeups = self.state().makeups[&variable].clone();
        if !value.is_float() || !varies(&rows) || makeups.iter().all(Option::is_none) {
            return rows;
        }
        self.name(value, &mut rows);
        let spreads = self.spreads(&self.library.module.local(variable));
        let anchored = |(at, (makeup, spread)): (usize, (Makeup, Expr))| {
            let number = self.joined(lane(value, at), &rows[at]);
            let Some(makeup) = makeup.filter(|_| rows[at].is_some()) else { return number };
            let fading = makeup.iter().filter_map(|pattern| self.state().fading.get(pattern));
            let (cells, noises): (Vec<_>, Vec<_>) = fading.cloned().partition(|it| it.is_cells);
            let [cells, noises] = [cells, noises].map(|patterns| {
                let shares = patterns.into_iter().map(|pattern| pattern.kept);
                shares.reduce(|a, b| self.library.call("max", [a, b])).unwrap_or(0f32.into())
            });
            self.library.call("worley_anchored", [number, spread, cells, noises])
        };
        let results = makeups.into_iter().zip(spreads).enumerate().map(anchored).collect();
        let anchored = self.replace(value, results);
        anchored.into_iter().zip(rows).map(|(new, old)| old.and(new)).collect()
    }
}
