//! Fades a pattern that is too fine for the pixel into the spread that it has over the whole tile.

use std::collections::{BTreeSet, HashMap};
use std::mem::replace;

use worley::Value;

use super::anchor::union;
use super::calls::{lane, sum, varies};
use super::filter::{product, rest};
use super::{Pass, Row, Rows};
use crate::form::Operator::{Divide, Less, Multiply, Select};
use crate::form::{Expr, Kind, Pattern, Scatter, Statement, Ty};
use crate::program::{Field, Gather, Input, PointField};

/// The `range` of one octave of gradient noise, whose standard deviation is 0.3.
const NOISE_RANGE: f32 = 0.52;

/// What the reads of a call to `cells` need to know of it.
#[derive(Clone)]
pub(super) struct Search {
    /// From the pixel's centre to its rim, in cells.
    blur: Expr,
    /// The row of its seed.
    seed: Row,
    count: Expr,
    /// The mean size of its cells, and how much of such cells can be seen.
    size: Expr,
    kept: Expr,
    /// The same pattern with another seed at each sample, to be measured.
    typical: Expr,
    /// What its Jacobian, if it has one, makes of a typical distance to a border.
    shrink: Row,
    /// The fields that have been faded so far, outside any loop.
    reads: HashMap<Field, (Expr, Rows)>,
}

/// How much of the coarsest detail of a pattern can be seen.
#[derive(Clone)]
pub(super) struct Fading {
    pub kept: Expr,
    pub is_cells: bool,
}

impl Pass<'_> {
    pub(super) fn fade_source(&mut self, expr: &mut Expr) -> Option<Rows> {
        match expr.kind {
            Kind::Cells(pattern) => self.note_search(pattern, expr),
            Kind::Noise(pattern) => self.fade_noise(pattern, expr),
            Kind::Field(field) => self.fade_field(field, expr),
            Kind::Point(field) => self.fade_top(field, expr),
            _ => self.of_source(expr),
        }
    }

    /// The pixel's longer radius, from the rows of a position in cells.
    fn blur(&mut self, rows: &Rows) -> Expr {
        let [across, down, hidden] = [0, 1, 2].map(|part| {
            Expr::vector(
                rows.iter().map(|row| row.as_ref().map_or(0f32.into(), |it| lane(it, part))),
            )
        });
        let blur = self.library.call("worley_cells_blur", [across, down, hidden]);
        self.constant(blur, "blur")
    }

    fn kept(&mut self, blur: &Expr, size: Expr, seed: Row) -> Expr {
        let blur = Expr::operator(Divide, [blur.clone(), size]);
        let kept = product([Some(self.library.call("worley_cells_kept", [blur])), seed]);
        self.constant(kept.expect("it has a factor"), "kept")
    }

    fn faded(&mut self, value: Expr, row: &Row, [mean, range]: [Expr; 2], kept: &Expr) -> Expr {
        self.library.call("worley_faded", [self.joined(value, row), mean, range, kept.clone()])
    }

    /// Each component of a value, faded to the spread of that of `typical`.
    fn fade(&mut self, value: &Expr, rows: &[Row], typical: &Expr, kept: &Expr) -> Vec<Expr> {
        let spreads = self.spreads(typical).into_iter().enumerate();
        let fade = |(at, spread)| {
            self.faded(lane(value, at), &rows[at], [0, 1].map(|part| lane(&spread, part)), kept)
        };
        spreads.map(fade).collect()
    }

    /// A back end fades each octave. What that takes away goes into the rows.
    fn fade_noise(&mut self, pattern: usize, expr: &mut Expr) -> Option<Rows> {
        let mut rows = Some(self.in_cells(expr)).filter(varies)?;
        let (blur, seed) = (self.blur(&rows), self.of(&mut expr.arguments[2]).remove(0));
        let kept = product([Some(self.library.call("worley_kept", [blur.clone()])), seed.clone()]);
        let kept = self.constant(kept.expect("it has a factor"), "kept");
        self.state_mut().fading.insert(pattern, Fading { kept, is_cells: false });
        let patterns = &mut self.library.module.patterns;
        let Pattern { settings, adjustable, .. } = patterns[pattern].clone();
        patterns.push(Pattern { has_blur: true, ..patterns[pattern].clone() });
        let pattern = patterns.len() - 1;

        let (ty, mut arguments) = (expr.ty, replace(expr, 0.into()).arguments);
        let gain = adjustable.iter().position(|&name| name == "gain");
        let gain = gain.map_or(settings.gain.into(), |at| arguments[3 + at].clone());
        let octaves = [settings.octaves.cast_signed().into(), settings.lacunarity.into(), gain];
        let ranges = self
            .library
            .call("worley_octaves", [&octaves[..], std::slice::from_ref(&blur)].concat());
        let ranges = Expr::operator(Multiply, [(NOISE_RANGE * NOISE_RANGE).into(), ranges]);
        let ranges = self.constant(ranges, "ranges");
        arguments.push(blur);
        let mut waves = Expr::new(Kind::Waves(pattern), Ty::Waves(pattern), arguments);
        self.name(&mut waves, &mut rows);
        *expr = Expr::new(Kind::WaveValue, ty, [waves]);

        let hidden = Expr::vector([0f32.into(), 0f32.into(), lane(&ranges, 0)]);
        let whole = self.library.call("worley_sqrt", [lane(&ranges, 1)]);
        let rows = self.of_source(expr)?;
        let channel = |(at, row): (usize, Row)| {
            let (value, row) =
                (lane(expr, at), row.and_then(|it| sum(Some(it), Some(hidden.clone()))));
            match seed.as_ref().filter(|_| row.is_some()) {
                Some(kept) => self.faded(value, &row, [0f32.into(), whole.clone()], kept),
                None => self.joined(value, &row),
            }
        };
        let results = rows.into_iter().enumerate().map(channel).collect();
        Some(self.replace(expr, results))
    }

    fn note_search(&mut self, pattern: usize, call: &mut Expr) -> Option<Rows> {
        let rows = Some(self.in_cells(call)).filter(varies)?;
        let (blur, seed) = (self.blur(&rows), self.of(&mut call.arguments[2]).remove(0));
        let patterns = &mut self.library.module.patterns;
        patterns.push(Pattern { has_jacobian: false, ..patterns[pattern].clone() });
        let (plain, own) = (patterns.len() - 1, 3 + patterns[pattern].adjustable.len());

        let mut arguments = call.arguments[..own].to_vec();
        arguments[0] = Expr::new(Kind::Input(Input::Position), Ty::floats(3), []);
        let variation = Expr::operator(Multiply, [lane(&arguments[0], 0), 65536f32.into()]);
        let variation = self.library.call("worley_whole", [variation]);
        arguments[2] = self.library.call("worley_reseed", [0u32.into(), variation]);
        let typical = Expr::new(Kind::Cells(plain), Ty::Cells(plain), arguments);

        let size = self
            .spreads(&Expr::new(Kind::Field(Field::Size), Ty::FLOAT, [typical.clone()]))
            .remove(0);
        let kept = self.kept(&blur, lane(&size, 3), seed.clone());
        self.state_mut().fading.insert(pattern, Fading { kept, is_cells: true });

        let mut squares = None;
        for row in &mut call.arguments[own..] {
            *row = self.constant(row.clone(), "stretch");
            squares = sum(squares, Some(self.library.call("dot", [row.clone(), row.clone()])));
        }
        let shrink = squares.map(|squares| {
            let shrink = self.library.call("worley_shrink", [squares]);
            self.constant(shrink, "shrink")
        });
        let count = self.constant(call.arguments[1].clone(), "count");
        let size = lane(&size, 0);
        let kept = self.kept(&blur, size.clone(), seed.clone());
        self.state_mut().searches.insert(
            pattern,
            Search { blur, seed, count, size, kept, typical, shrink, reads: HashMap::new() },
        );
        Some(rows)
    }

    fn fade_field(&mut self, field: Field, expr: &mut Expr) -> Option<Rows> {
        let (cells, in_cells) = self.searched(expr)?;
        let Ty::Cells(pattern) = cells.ty else { unreachable!("only cells have fields") };
        let search = self.state().searches[&pattern].clone();
        if let Some((value, rows)) = search.reads.get(&field) {
            value.clone_into(expr);
            return Some(rows.clone());
        }
        let typical = Expr { arguments: vec![search.typical.clone()], ..expr.clone() };
        let kept = self.kept_of_cells(field, &cells, &search);
        let rows = self.of_source(expr).unwrap_or_else(|| vec![None; expr.ty.width()]);
        let results = match field {
            _ if expr.ty == Ty::UINT => return Some(vec![Some(kept)]),
            Field::Cell => return None,
            // As its cell fades, a point comes to stand for any place in the pixel.
            Field::Point
            | Field::Second(PointField::Point)
            | Field::Neighbor(PointField::Point) => {
                let along = |axis: usize| {
                    let rate = [rest(kept.clone()), lane(&search.count, axis)];
                    self.times(Expr::operator(Divide, rate), in_cells.get(axis)?)
                };
                return Some((0..3).map(along).collect());
            }
            Field::Distance(value) => {
                let spread = self.spreads(&typical).remove(0);
                let shrink = search.shrink.filter(|_| matches!(value, Value::Edge | Value::Round));
                let spread = [0, 1].map(|part| {
                    product([Some(lane(&spread, part)), shrink.clone()]).expect("it has a factor")
                });
                let faded = self.faded(expr.clone(), &rows[0], spread, &kept);
                vec![self.library.call("worley_abs_filtered", [faded])]
            }
            _ => self.fade(expr, &rows, &typical, &kept),
        };
        let rows = self.replace(expr, results);
        if self.visited.is_empty() {
            let search = self.state_mut().searches.get_mut(&pattern).expect("it was found above");
            search.reads.insert(field, (expr.clone(), rows.clone()));
        }
        Some(rows)
    }

    fn kept_of_cells(&mut self, field: Field, cells: &Expr, search: &Search) -> Expr {
        let Ty::Cells(pattern) = cells.ty else { unreachable!("only cells have fields") };
        let Pattern { settings, density, .. } = self.library.module.patterns[pattern];
        let read = |field, cells: &Expr| Expr::new(Kind::Field(field), Ty::FLOAT, [cells.clone()]);
        let is_distance = matches!(field, Field::Distance(_));
        // Octaves are faded together, as if all were as fine as the middle one.
        let finer = (0..settings.octaves / 2).filter(|_| is_distance);
        let finer = finer.fold(1.0, |finer, _| finer * settings.lacunarity);
        if density.is_none() && finer == 1.0 {
            return search.kept.clone();
        }
        let size = if density.is_some() { read(Field::Size, cells) } else { search.size.clone() };
        let size = Expr::operator(Divide, [size, finer.into()]);
        self.kept(&search.blur, size, search.seed.clone())
    }

    /// How much of a scatter can be seen, if its position has these rows and it is to be faded.
    pub(super) fn kept_of_scatter(&mut self, scatter: &mut Scatter, in_cells: &Rows) -> Row {
        self.filter.as_ref().filter(|_| varies(in_cells))?;
        let call = &mut scatter.inputs[0];
        let Ty::Cells(pattern) = call.ty else { unreachable!("see `form::Scatter`") };
        let (blur, seed) = (self.blur(in_cells), self.of(&mut call.arguments[2]).remove(0));
        let points = self.library.module.patterns[pattern].settings.points as f32;
        let kept = self.kept(&blur, (1.0 / points.sqrt()).into(), seed);
        self.state_mut().fading.insert(pattern, Fading { kept: kept.clone(), is_cells: true });

        let read = scatter.body.iter().flat_map(|statement| statement.parts().0);
        let makeup = union(read.flat_map(|expr| self.makeup(expr)));
        // The patterns in its body have no share that can be named outside it.
        let outside = |all: BTreeSet<usize>| {
            all.into_iter()
                .filter(|it| self.state().fading.contains_key(it))
                .chain([pattern])
                .collect()
        };
        let makeup = makeup.map(outside);
        let width = self.library.module.variables[scatter.result].ty.width();
        self.state_mut().makeups.insert(scatter.result, vec![makeup; width]);
        Some(kept)
    }

    /// It comes after the loop.
    pub(super) fn fade_scatter(&mut self, result: usize, gather: Gather, kept: Expr) {
        if gather == Gather::Top {
            return drop(self.state_mut().tops.insert(result, kept));
        }
        let (total, rows) = (self.library.module.local(result), self.rows[&result].clone());
        // A pattern from outside the loop may outlast the points.
        let Some(makeup) = self.state().makeups[&result][0].clone() else { return };
        let shares: Vec<Expr> =
            makeup.iter().map(|it| self.state().fading[it].kept.clone()).collect();
        let kept = shares.into_iter().fold(kept, |a, b| self.library.call("max", [a, b]));
        let (results, mut faded) = (self.fade(&total, &rows, &total, &kept), total.clone());
        let rows = self.replace(&mut faded, results);
        self.rows.insert(result, rows);
        self.before.push(Statement::assign(total, faded));
    }

    fn fade_top(&mut self, field: PointField, expr: &mut Expr) -> Option<Rows> {
        let rows = self.of_source(expr);
        let top = expr.arguments[0].root();
        let Some(kept) = top.and_then(|top| self.state().tops.get(&top).cloned()) else {
            return rows;
        };
        let rows = rows.unwrap_or_else(|| vec![None; expr.ty.width()]);
        let value = match field {
            PointField::Id => return Some(vec![Some(kept)]),
            PointField::Point => return Some(rows),
            PointField::Offset => expr.clone(),
            // The value for no point at all would outweigh any mean.
            PointField::Value => {
                let least = lane(&self.spreads(expr)[0], 2);
                let bounded = self.library.call("max", [expr.clone(), least]);
                let fades = Expr::operator(Less, [kept.clone(), 1f32.into()]);
                Expr::operator(Select, [fades, bounded, expr.clone()])
            }
        };
        let results = self.fade(&value, &rows, expr, &kept);
        Some(self.replace(expr, results))
    }
}
