//! What a search must find for a set of outputs.

use super::formula::Formula;
use super::output::Output;
use super::table::Definition;

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Needs {
    /// How many of the nearest points' ranks, however far away they are.
    pub points: usize,
    /// The four least ranks, but only those within the smoothness of the least.
    pub blend: bool,
    /// How many of the nearest borders' ranks. Any after the first count only within the smoothness.
    pub borders: usize,
    /// Which point is nearest.
    pub tag: bool,
    /// Where that point is.
    pub offset: bool,
}

impl Needs {
    #[inline]
    pub fn of<'a, 'b: 'a>(outputs: impl IntoIterator<Item = &'a Output<'b>>) -> Self {
        outputs.into_iter().fold(Self::default(), |needs, output| match output {
            Output::Value(value, _) => needs.with(value.definition()),
            Output::Id(_) | Output::Cell(..) | Output::Slot(_) => Self { tag: true, ..needs },
            Output::Position(..) => Self { offset: true, ..needs },
        })
    }

    /// These needs and a value's.
    #[inline(always)]
    pub fn with(mut self, value: Definition) -> Self {
        match value {
            Definition::Points(Formula::Blend) => self.blend = true,
            Definition::Points(formula) => self.points = self.points.max(formula.terms()),
            Definition::Borders(formula) => self.borders = self.borders.max(formula.terms()),
            Definition::Random(_) => self.tag = true,
            Definition::Offset(_) => self.offset = true,
        }
        self
    }

    /// How many of the nearest points must be proven.
    #[inline(always)]
    pub fn points_to_prove(&self) -> usize {
        self.points.max(1)
    }

    /// The same for a search that can't stop at the smoothness, and so proves all four of a blend.
    #[inline(always)]
    pub fn points_in_full(&self) -> usize {
        if self.blend { 4 } else { self.points_to_prove() }
    }

    /// How many ranks a search keeps: one, two or four.
    #[inline(always)]
    pub fn points_to_keep(&self) -> usize {
        if self.blend || self.points > 2 { 4 } else { self.points_to_prove() }
    }

    /// Whether it matters which point is the nearest, and not only how far it is.
    #[inline(always)]
    pub fn nearest_point(&self) -> bool {
        self.tag || self.offset || self.borders > 0
    }
}
