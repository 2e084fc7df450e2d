//! Labels against the list of points, at every SIMD level.

use std::collections::HashMap;

use worley::{Grid, Labels, Layout, Level, Metric, Output, Worley};

/// Each point's label, by its id: the box's points in order, and then the outer ones.
fn listed<const D: usize>(
    worley: &Worley,
    labels: &Labels,
    corners: [[f64; D]; 2],
) -> HashMap<u32, u32> {
    let [min, max] = corners;
    let inner: Vec<_> = worley.points(min, max).unwrap().collect();
    assert_eq!(inner.len(), labels.count() as usize);
    let [low, high] = labels.surroundings().map(|corner| corner.try_into().unwrap());
    let outer = worley.points::<D>(low, high).unwrap().filter(|point| !inner.contains(point));
    let ids: Vec<u32> = inner.iter().copied().chain(outer).map(|point| point.id).collect();
    let listed: HashMap<_, _> = ids.iter().copied().zip(0..).collect();
    assert_eq!(listed.len(), ids.len(), "ids happen to be distinct");
    listed
}

fn check<const D: usize>(min: [f64; D], cells: [u32; D], per_cell: usize) {
    let max = std::array::from_fn(|axis| min[axis] + f64::from(cells[axis]));
    let grid =
        Grid::new(cells.map(|n| n as usize * per_cell), 1.0 / per_cell as f64).with_origin(min);
    let plain = Worley::new(3);
    let patterns = [
        plain,
        plain.with_jitter(0.0).with_points(2),
        plain.with_layout(Layout::Hex),
        plain.with_layout(Layout::Poisson),
        plain.with_phase(0.3).with_metric(Metric::Manhattan),
    ];
    for worley in patterns.into_iter().flat_map(|open| [open, open.with_period(cells)]) {
        let listed = listed(&worley, &Labels::new(&worley, &min, &max).unwrap(), [min, max]);
        let mut ids = vec![0; grid.len()];
        worley.fill_many(&grid, &mut [Output::Id(&mut ids)]).unwrap();
        let expected: Vec<u32> = ids.iter().map(|id| listed[id]).collect();
        for level in Level::available() {
            let mut found = vec![0; grid.len()];
            Labels::new(&worley.with_level(level), &min, &max)
                .unwrap()
                .fill(&grid, &mut found)
                .unwrap();
            assert!(found == expected, "{level}, from {min:?}: {:?}", worley.settings());
        }
    }
}

#[test]
fn labels_are_places_in_the_list_of_points() {
    check([0.0, 0.0], [37, 5], 7);
    check([-1e9 - 0.3, 4.5], [6, 4], 50);
    check([0.0, -7.0], [40, 40], 2);
    check([0.25, -3.0, 100.0], [4, 3, 2], 9);
    check([0.0, 0.0, 0.5, -1.0], [3, 2, 2, 2], 5);
}
