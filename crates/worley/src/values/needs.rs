//! What a search must find for a set of outputs.

use super::formula::Formula;
use super::identity::Identity;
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
    /// How many of the nearest points must be [traced](crate::search), so that all is known of them.
    pub traced_points: u8,
    /// The same for the points across the nearest borders.
    pub traced_borders: u8,
    /// Whether borders are measured in the samples' [frames](crate::samples::Frames).
    pub is_stretched: bool,
}

impl Needs {
    #[inline]
    pub fn of<'a, 'b: 'a>(outputs: impl IntoIterator<Item = &'a Output<'b>>) -> Self {
        outputs.into_iter().fold(Self::default(), |needs, output| match output {
            Output::Value(value, _) => needs.with(value.definition()),
            Output::Id(_) | Output::Cell(..) | Output::Slot(_) => Self { tag: true, ..needs },
            Output::Position(..) => Self { offset: true, ..needs },
            Output::Second(_) => needs.tracing(Definition::Points(Formula::Second)),
            Output::Neighbor(_) => needs.tracing(Definition::Borders(Formula::First)),
            Output::Crack(_) => {
                Self { tag: true, ..needs }.tracing(Definition::Borders(Formula::First))
            }
            Output::Slope(value, ..) => needs.tracing(value.definition()),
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
            Definition::Offset(Identity::Nearest, _) => self.offset = true,
            Definition::Offset(Identity::Second, _) => {
                (self.points, self.traced_points) = (self.points.max(2), self.traced_points.max(2));
            }
            Definition::Offset(..) => {
                self.borders = self.borders.max(1);
                self.traced_points = self.traced_points.max(1);
                self.traced_borders = self.traced_borders.max(1);
            }
            Definition::Size => self.traced_points = self.traced_points.max(1),
        }
        self
    }

    /// These needs, a value's, and the points that it is made from.
    fn tracing(self, value: Definition) -> Self {
        let (points, borders) = match value {
            Definition::Points(Formula::First) => return Self { offset: true, ..self.with(value) },
            Definition::Points(formula) => (formula.terms() as u8, 0),
            Definition::Borders(formula) => (1, formula.terms() as u8),
            _ => return self,
        };
        let traced_points = self.traced_points.max(points);
        Self {
            offset: true,
            traced_points,
            traced_borders: self.traced_borders.max(borders),
            ..self.with(value)
        }
    }

    /// These needs, for samples that have frames.
    pub fn stretched(self) -> Self {
        if self.borders == 0 {
            self
        } else {
            Self { is_stretched: true, ..self.with(Definition::Size) }
        }
    }

    /// Whether some point must be traced. The nearest always is then.
    #[inline(always)]
    pub fn is_traced(&self) -> bool {
        self.traced_points > 0
    }

    /// How many of the nearest points a search that traces has to, for its own use as well.
    #[inline(always)]
    pub fn points_to_trace(&self) -> usize {
        usize::from(self.traced_points).max(self.nearest_point().into())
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
        self.tag || self.offset || self.borders > 0 || self.is_traced()
    }
}
