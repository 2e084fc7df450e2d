//! A brute force in `f64` that shares only the listed points with the engine.

use worley::{Metric, Point, Value, Worley};

pub struct Truth<const D: usize> {
    /// Every point around, with its distance, nearest first.
    pub ranked: Vec<(f64, Point<D>)>,
    sample: [f64; D],
    smoothness: f64,
}

pub fn snap(x: f64) -> f64 {
    (x * 1_048_576.0).round_ties_even() / 1_048_576.0
}

pub fn distance<const D: usize>(metric: Metric, a: [f64; D], b: [f64; D]) -> f64 {
    let sizes = (0..D).map(|axis| (a[axis] - b[axis]).abs());
    let largest = sizes.clone().fold(0.0, |most, size| if size > most { size } else { most });
    match metric {
        Metric::Euclidean => sizes.map(|size| size * size).sum::<f64>().sqrt(),
        Metric::Manhattan => sizes.sum(),
        Metric::Chebyshev => largest,
        Metric::Minkowski(_) if largest == 0.0 => 0.0,
        Metric::Minkowski(p) => {
            largest
                * sizes
                    .map(|size| (size / largest).powf(p.into()))
                    .sum::<f64>()
                    .powf(1.0 / f64::from(p))
        }
        _ => panic!("the oracle lacks {metric}"),
    }
}

/// The smooth minimum by its definition, with the water level found by bisection.
pub fn blend(values: &[f64], width: f64) -> f64 {
    if width == 0.0 {
        return values[0];
    }
    let weights = |level: f64| values.iter().map(move |value| ((level - value) / width).max(0.0));
    let (mut low, mut high) = (values[0], values[0] + width);
    for _ in 0..50 {
        let middle = (low + high) / 2.0;
        *(if weights(middle).sum::<f64>() < 1.0 { &mut low } else { &mut high }) = middle;
    }
    let terms = weights(low)
        .zip(values)
        .map(|(weight, value)| weight * value + width * weight * weight / 2.0);
    (terms.sum::<f64>() - width / 2.0).max(0.0)
}

impl<const D: usize> Truth<D> {
    /// Searches a box so wide that nothing outside it could matter, to a value or to a region.
    pub fn at(cells: &Worley, sample: [f64; D]) -> Self {
        let mut radius = 2.5;
        loop {
            let truth = Self::among(cells, sample, |_| true, radius);
            if truth.ranked.len() >= 4
                && truth.ranked[3].0 < radius
                && truth.ranked[0].0 + 1.0 < radius
            {
                let border =
                    truth.borders().first().map_or(f64::MAX, |edge| edge + truth.smoothness);
                if cells.settings().metric != Metric::Euclidean
                    || truth.ranked[0].0 + 2.0 * border < radius
                {
                    return truth;
                }
            }
            radius += 1.0;
        }
    }

    /// What the usual search of the 3^D cells around the sample finds.
    pub fn in_window(cells: &Worley, sample: [f64; D]) -> Self {
        let near = |point: &Point<D>| {
            (0..D).all(|axis| (f64::from(point.cell[axis]) - sample[axis].floor()).abs() <= 1.0)
        };
        Self::among(cells, sample, near, 2.5)
    }

    fn among(
        cells: &Worley,
        sample: [f64; D],
        keep: impl Fn(&Point<D>) -> bool,
        radius: f64,
    ) -> Self {
        let (sample, settings) = (sample.map(snap), cells.settings());
        let points = cells.points(sample.map(|x| x - radius), sample.map(|x| x + radius)).unwrap();
        let mut ranked: Vec<_> = points
            .filter(keep)
            .map(|point| (distance(settings.metric, point.position, sample), point))
            .collect();
        // Ties go to the last in lattice order, and the sort is stable.
        ranked.reverse();
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        Self { ranked, sample, smoothness: settings.smoothness.into() }
    }

    /// The distances to the nearest point's bisectors, in order.
    pub fn borders(&self) -> Vec<f64> {
        let (near, nearest) = self.ranked[0];
        let mut borders: Vec<f64> = (self.ranked.iter())
            .filter(|(_, other)| other.position != nearest.position)
            .map(|(far, other)| {
                (far * far - near * near)
                    / (2.0 * distance(Metric::Euclidean, other.position, nearest.position))
            })
            .collect();
        borders.sort_by(f64::total_cmp);
        borders
    }

    /// Whether `f32` could rank the nearest points in another order. It keeps a tie only between mirror
    /// images, since it rounds the same terms differently when they are on other axes.
    pub fn is_close_call(&self) -> bool {
        let (least, nearest) = self.ranked[0];
        let sizes = |point: Point<D>| {
            std::array::from_fn::<_, D, _>(|axis| (point.position[axis] - self.sample[axis]).abs())
        };
        self.ranked
            .iter()
            .any(|&(distance, point)| distance - least < 2e-6 && sizes(point) != sizes(nearest))
    }

    pub fn value(&self, value: Value) -> f64 {
        let f: [f64; 4] =
            std::array::from_fn(|rank| self.ranked.get(rank).map_or(f64::MAX, |point| point.0));
        match value {
            Value::F1 => f[0],
            Value::F2 => f[1],
            Value::F3 => f[2],
            Value::F4 => f[3],
            Value::F2MinusF1 => f[1] - f[0],
            Value::F1TimesF2 => f[0] * f[1],
            Value::Edge => self.borders()[0],
            Value::Round => {
                blend(&self.borders().into_iter().take(4).collect::<Vec<_>>(), self.smoothness)
            }
            Value::Smooth => blend(&f, self.smoothness),
            Value::Random(n) => worley::random(self.ranked[0].1.id, n).into(),
            Value::Offset(axis) => self.ranked[0].1.position[axis] - self.sample[axis],
            _ => panic!("the oracle lacks {value}"),
        }
    }
}
