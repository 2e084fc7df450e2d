//! Patterns and images. A back end gives their slopes by their own position, from the same search.

use std::mem::replace;

use worley::Value;

use super::calls::{lane, sum, varies};
use super::{Pass, Rows};
use crate::form::{Expr, Kind, Ty};
use crate::program::{Field, PointField};

impl Pass<'_> {
    pub(super) fn of_source(&mut self, expr: &mut Expr) -> Option<Rows> {
        match expr.kind {
            Kind::Cells(_) | Kind::Waves(_) => Some(self.in_cells(expr)),
            Kind::Noise(pattern) => {
                let mut rows = Some(self.in_cells(expr)).filter(varies)?;
                let (ty, arguments) = (expr.ty, replace(expr, 0.into()).arguments);
                let mut waves = Expr::new(Kind::Waves(pattern), Ty::Waves(pattern), arguments);
                self.name(&mut waves, &mut rows);
                *expr = Expr::new(Kind::WaveValue, ty, [waves]);
                self.of_source(expr)
            }
            Kind::WaveValue => {
                let (waves, rows) = self.searched(expr)?;
                let channel = |channel: usize| {
                    let slope = self.slope_of(Kind::WaveSlope(channel), &waves);
                    (channel < rows.len()).then(|| self.through(slope, &rows))?
                };
                Some((0..expr.ty.width()).map(channel).collect())
            }
            Kind::Field(field) => self.of_field(field, expr),
            Kind::Point(field) => {
                let point = Some(self.of(&mut expr.arguments[0])).filter(varies)?;
                Some(point[field.among_parts()].to_vec())
            }
            Kind::Sample { param, clamp } => {
                let (at, rows) = self.searched(expr)?;
                let along = [0, 1].map(|axis| {
                    let kind = Kind::SampleSlope { param, clamp, axis };
                    self.constant(Expr::new(kind, expr.ty, [at.clone()]), "rate")
                });
                let channel = |channel: usize| {
                    let terms = along.iter().zip(&rows);
                    terms.map(|(slope, row)| self.times(lane(slope, channel), row)).fold(None, sum)
                };
                Some((0..4).map(channel).collect())
            }
            _ => None,
        }
    }

    /// The rows of the position of a call to a pattern, in its cells.
    pub(super) fn in_cells(&mut self, call: &mut Expr) -> Rows {
        let mut tiles = self.of(&mut call.arguments[0]);
        tiles.truncate(self.library.dimensions);
        if !varies(&tiles) {
            return tiles;
        }
        let counts = self.constant(call.arguments[1].clone(), "count");
        let scaled =
            tiles.iter().enumerate().map(|(axis, row)| self.times(lane(&counts, axis), row));
        let scaled = scaled.collect();
        self.named_rows(scaled)
    }

    /// What an expression reads from, by a name, and the rows of that, unless they are flat.
    pub(super) fn searched(&mut self, read: &mut Expr) -> Option<(Expr, Rows)> {
        let source = &mut read.arguments[0];
        let mut rows = Some(self.of(source)).filter(varies)?;
        self.name(source, &mut rows);
        Some((source.clone(), rows))
    }

    fn slope_of(&self, kind: Kind, search: &Expr) -> Expr {
        Expr::new(kind, Ty::floats(self.library.dimensions), [search.clone()])
    }

    fn of_field(&mut self, field: Field, expr: &mut Expr) -> Option<Rows> {
        let slope = match field {
            Field::Distance(value) => Field::Slope(value),
            Field::Offset
            | Field::Second(PointField::Offset)
            | Field::Neighbor(PointField::Offset) => return self.of_offset(expr),
            _ => return None,
        };
        let (cells, rows) = self.searched(expr)?;
        Some(vec![self.through(self.slope_of(Kind::Field(slope), &cells), &rows)])
    }

    /// Points stay where they are, so the offset to any of them changes alike.
    fn of_offset(&mut self, expr: &mut Expr) -> Option<Rows> {
        let (cells, rows) = self.searched(expr)?;
        let Ty::Cells(pattern) = cells.ty else { unreachable!("only cells have fields") };
        let warps = self.library.module.patterns[pattern].warps();
        let along = |axis: usize| match rows.get(axis)? {
            _ if warps => {
                let slope = self.slope_of(Kind::Field(Field::Slope(Value::Offset(axis))), &cells);
                self.through(slope, &rows)
            }
            row => self.negated(row),
        };
        Some((0..3).map(along).collect())
    }
}
