//! Cells as paths to cut.

use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyDict;
use worley_geometry::{Outline, parse_length};

use crate::arguments::{self, AreaArguments, number, optional};
use crate::error::Result;
use crate::pattern::Pattern;
use crate::signals::{self, Length};
use crate::tables::{Column, Rows, column, rows};

/// The frame's size, each piece's corners and id, and how many were dropped.
type Parts<'py> = ((f64, f64), Vec<Rows<'py, f64>>, Column<'py, u32>, usize);

/// The pieces in a frame.
#[pyclass(frozen, module = "worley._worley")]
pub struct Drawing(Arc<worley_geometry::Drawing>);

#[pymethods]
impl Drawing {
    /// The lengths are `(width, height, gap, round, min_width)`.
    #[new]
    fn new(
        area: AreaArguments,
        lengths: [Bound<PyAny>; 5],
        options: &Bound<PyDict>,
    ) -> Result<Self> {
        let length = |name: &'static str, value: &Bound<PyAny>| match value.extract::<&str>() {
            Ok(text) => Ok(parse_length(name, text)?),
            Err(_) => number(&name.replace('-', "_"), value),
        };
        let [width, height, gap, round, min_width] = &lengths;
        let outline = Outline {
            area: area.area()?,
            width: length("width", width)?,
            height: optional(height, |value| length("height", value))?,
            gap: length("gap", gap)?,
            round: length("round", round)?,
            min_width: optional(min_width, |value| length("min-width", value))?,
        };
        let settings = arguments::settings(options)?;
        let frame = outline.frame()?;
        let pattern = Pattern::new(frame.pattern(settings, 2)?, &frame, options)?;
        let draw = move |_: &_| {
            let drawing = outline.draw_with(settings, pattern.density().cloned());
            pattern.check()?;
            Ok(Self(Arc::new(drawing?)))
        };
        signals::interruptibly(options.py(), Length::Long, draw)
    }

    fn parts<'py>(&self, py: Python<'py>) -> PyResult<Parts<'py>> {
        let worley_geometry::Drawing { size, pieces, dropped, .. } = &*self.0;
        let corners = pieces.iter().map(|piece| {
            py.check_signals()?;
            Ok(rows(py, &piece.corners()))
        });
        let ids = column(py, pieces.iter().map(|piece| piece.point.id));
        Ok(((*size).into(), corners.collect::<PyResult<_>>()?, ids, *dropped))
    }

    fn text(&self, py: Python, as_svg: bool) -> Result<String> {
        let (drawing, mut text) = (self.0.clone(), Vec::new());
        signals::interruptibly(py, Length::Long, move |_| {
            if as_svg { drawing.write_svg(&mut text) } else { drawing.write_geojson(&mut text) }
                .expect("memory takes any write");
            Ok(String::from_utf8(text).expect("a drawing is ASCII"))
        })
    }
}
