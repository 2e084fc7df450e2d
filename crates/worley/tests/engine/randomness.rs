//! Chi-square tests of the points' offsets: uniform, and independent of whatever might be related.

use worley::{Layout, Worley};

const BINS: usize = 16;

/// How many standard deviations a chi-square sum is from its mean.
fn deviations(observed_and_expected: impl Iterator<Item = (f64, f64)>, freedom: usize) -> f64 {
    let sum: f64 = observed_and_expected
        .map(|(observed, expected)| (observed - expected).powi(2) / expected)
        .sum();
    (sum - freedom as f64) / (2.0 * freedom as f64).sqrt()
}

/// How far pairs of numbers in `0..1` are from independent.
pub fn surprise(pairs: impl Iterator<Item = (f64, f64)>) -> f64 {
    let mut counts = [[0.0; BINS]; BINS];
    pairs.for_each(|(a, b)| counts[(a * BINS as f64) as usize][(b * BINS as f64) as usize] += 1.0);
    let rows = counts.map(|row| row.iter().sum::<f64>());
    let columns: [f64; BINS] = std::array::from_fn(|b| counts.iter().map(|row| row[b]).sum());
    let total: f64 = rows.iter().sum();
    let bins = (0..BINS * BINS).map(|n| (n / BINS, n % BINS));
    deviations(bins.map(|(a, b)| (counts[a][b], rows[a] * columns[b] / total)), (BINS - 1).pow(2))
}

/// How far numbers in `0..1` are from uniform.
pub fn unevenness(numbers: impl ExactSizeIterator<Item = f64>) -> f64 {
    let (mut counts, expected) = ([0.0; 1024], numbers.len() as f64 / 1024.0);
    numbers.for_each(|x| counts[(x * 1024.0) as usize] += 1.0);
    deviations(counts.into_iter().map(|count| (count, expected)), 1023)
}

/// Each of many tests must be unremarkable, and so must their mean, which shows faint structure.
#[track_caller]
pub fn assert_random(results: &[(f64, String)]) {
    for (surprise, what) in results {
        assert!(surprise.abs() < 5.0, "{what}: {surprise} standard deviations");
    }
    let mean = results.iter().map(|result| result.0).sum::<f64>() / results.len() as f64;
    assert!(
        mean.abs() * (results.len() as f64).sqrt() < 4.0,
        "a mean of {mean} over {} tests",
        results.len()
    );
}

/// The offsets in a box of about 200,000 cells, x fastest.
struct Offsets<const D: usize>(Vec<[f64; D]>);

impl<const D: usize> Offsets<D> {
    const SIDE: usize = [450, 58, 21][D - 2];

    fn from(seed: u32, corner: [f64; D]) -> Self {
        let points =
            Worley::new(seed).points(corner, corner.map(|x| x + Self::SIDE as f64)).unwrap();
        Self(points.map(|point| point.position.map(|x| x - x.floor())).collect())
    }

    /// The same, with each cell's index changed.
    fn rearranged(&self, change: impl Fn(&mut [usize; D])) -> Self {
        let moved = |index: usize| {
            let mut cell =
                std::array::from_fn(|axis| index / Self::SIDE.pow(axis as u32) % Self::SIDE);
            change(&mut cell);
            self.0[cell.iter().rev().fold(0, |index, along| index * Self::SIDE + along)]
        };
        Self((0..self.0.len()).map(moved).collect())
    }

    /// Tests each coordinate against each of `other`'s.
    fn against(&self, other: &Self, what: String, results: &mut Vec<(f64, String)>) {
        for (a, b) in (0..D).flat_map(|a| (0..D).map(move |b| (a, b))) {
            let pairs = self.0.iter().zip(&other.0).map(|(here, there)| (here[a], there[b]));
            results.push((surprise(pairs), format!("{what}, coordinates {a} and {b}")));
        }
    }
}

fn offsets_are_independent<const D: usize>() {
    let mut results = Vec::new();
    // Off the diagonal and on one side of each mirror, no cell is paired with itself.
    let corner: [f64; D] = std::array::from_fn(|axis| 1000.0 * axis as f64);
    let base = Offsets::<D>::from(0, corner);
    for (a, b) in (0..D).flat_map(|a| (0..a).map(move |b| (a, b))) {
        results.push((
            surprise(base.0.iter().map(|offset| (offset[a], offset[b]))),
            format!("axes {a} and {b}"),
        ));
        let mut swapped = corner;
        swapped.swap(a, b);
        let swapped = Offsets::from(0, swapped).rearranged(|cell| cell.swap(a, b));
        base.against(&swapped, format!("axes {a} and {b} swapped"), &mut results);
        let diagonal =
            std::array::from_fn(|axis| corner[axis] + f64::from(u8::from(axis == a || axis == b)));
        base.against(&Offsets::from(0, diagonal), format!("diagonal {a} {b}"), &mut results);
    }
    for axis in 0..D {
        results.push((
            unevenness(base.0.iter().map(|offset| offset[axis])),
            format!("axis {axis} alone"),
        ));
        for lag in [1, 2, 3, 16, 256, 1 << 16, 1 << 24, 1 << 30] {
            let mut shifted = corner;
            shifted[axis] += f64::from(lag);
            base.against(
                &Offsets::from(0, shifted),
                format!("{lag} cells along {axis}"),
                &mut results,
            );
        }
    }
    // Cell c mirrors to −c or to −1 − c.
    for (axes, gap) in (1..1 << D)
        .filter(|axes: &u32| axes.count_ones() == 1 || axes.count_ones() == D as u32)
        .flat_map(|axes| [(axes, 0.0), (axes, 1.0)])
    {
        let (flips, near) = (|axis: usize| axes >> axis & 1 == 1, Offsets::<D>::from(0, [1.0; D]));
        let far_side =
            std::array::from_fn(
                |axis| if flips(axis) { -gap - Offsets::<D>::SIDE as f64 } else { 1.0 },
            );
        let flip = |cell: &mut [usize; D]| {
            (0..D)
                .filter(|&axis| flips(axis))
                .for_each(|axis| cell[axis] = Offsets::<D>::SIDE - 1 - cell[axis])
        };
        near.against(
            &Offsets::from(0, far_side).rearranged(flip),
            format!("mirror {axes:b}"),
            &mut results,
        );
    }
    for seed in [1, 2, 256, 1 << 16, 1 << 31, u32::MAX] {
        base.against(&Offsets::from(seed, corner), format!("seed {seed}"), &mut results);
    }
    assert_random(&results);
}

#[test]
fn offsets_are_independent_in_2d() {
    offsets_are_independent::<2>();
}

#[test]
fn offsets_are_independent_in_3d() {
    offsets_are_independent::<3>();
}

#[test]
fn offsets_are_independent_in_4d() {
    offsets_are_independent::<4>();
}

#[test]
fn the_test_catches_a_hash_that_mirrors() {
    let hash = |x: i32, y: i32| {
        f64::from(
            (x.wrapping_mul(0x1DDE_90C9) ^ y.wrapping_mul(0x43C4_2E4D)).wrapping_mul(0x27D4_EB2D)
                as u32,
        ) / 4_294_967_296.0
    };
    assert!(
        surprise(
            (0..200_000)
                .map(|n| (n % 450 + 1, n / 450 + 1))
                .map(|(x, y)| (hash(x, y), hash(-x, -y)))
        ) > 50.0
    );
}

#[test]
fn slots_and_random_values_are_independent() {
    let points: Vec<_> =
        Worley::new(0).with_points(4).points([0.0; 3], [40.0; 3]).unwrap().collect();
    let numbers = |cell: &[worley::Point<3>]| -> Vec<f64> {
        let of_point = |point: &worley::Point<3>| {
            point
                .position
                .map(f64::fract)
                .into_iter()
                .chain([0, 1].map(|n| worley::random(point.id, n).into()))
        };
        cell.iter().flat_map(of_point).collect()
    };
    let cells: Vec<Vec<f64>> = points
        .chunk_by(|a, b| a.cell == b.cell)
        .filter(|cell| cell.len() == 4)
        .map(numbers)
        .collect();
    assert!(cells.len() > 63_990);
    let pairs = (0..20).flat_map(|a| (0..a).map(move |b| (a, b)));
    let mut results: Vec<_> = pairs
        .map(|(a, b)| {
            (surprise(cells.iter().map(|cell| (cell[a], cell[b]))), format!("numbers {a} and {b}"))
        })
        .collect();
    results.extend(
        (0..20)
            .map(|a| (unevenness(cells.iter().map(|cell| cell[a])), format!("number {a} alone"))),
    );
    assert_random(&results);
}

#[test]
fn poisson_counts_show_no_lattice() {
    for mean in [1, 3, 8] {
        // Boxes that straddle four cells vary as much as the cells themselves do.
        for corner in [0.0, 0.5] {
            let mut counts = vec![0.0; 300 * 300];
            for point in Worley::new(2)
                .with_layout(Layout::Poisson)
                .with_points(mean)
                .points([corner; 2], [corner + 300.0; 2])
                .unwrap()
            {
                counts[(point.position[1] - corner) as usize * 300
                    + (point.position[0] - corner) as usize] += 1.0;
            }
            let (mean, average) = (f64::from(mean), |of: &dyn Fn(f64) -> f64| {
                counts.iter().map(|&n| of(n)).sum::<f64>() / 90_000.0
            });
            assert!((average(&|n| n) / mean - 1.0).abs() < 0.012);
            assert!((average(&|n| (n - mean).powi(2)) / mean - 1.0).abs() < 0.025);
            assert!((average(&|n| f64::from(u8::from(n == 0.0))) - (-mean).exp()).abs() < 0.006);
        }
    }
}
