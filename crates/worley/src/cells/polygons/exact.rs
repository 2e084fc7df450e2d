//! The walk around a site in integers, for which no arrangement of points is too fine.

use std::cmp::Ordering;

use super::corner::{Corner, Offset};

/// A corner, and the side that starts from it.
pub(super) struct Side {
    pub corner: [f64; 2],
    /// Whether just three cells meet at the corner.
    pub is_plain: bool,
    pub neighbor: u32,
}

/// Sets `sides` to those of `site`, with indices into `others` as its neighbours.
///
/// `others` are all the points within `reach`, in lattice order, and `earlier` of them come before
/// the site. False if they don't settle the polygon.
pub(super) fn walk(
    site: [f64; 2],
    others: &[Offset],
    earlier: usize,
    reach: f64,
    sides: &mut Vec<Side>,
) -> bool {
    sides.clear();
    if others[earlier..].contains(&Offset::default()) {
        return true;
    }
    // The nearest point is always a neighbour. Of equals, this takes the last.
    let apart = (0..others.len()).rev().filter(|&n| others[n] != Offset::default());
    let Some(nearest) = apart.min_by_key(|&n| others[n].dot(others[n])) else { return false };
    let mut current = nearest;
    loop {
        let Some((next, keys, is_plain)) = step(others, others[current]) else { return false };
        let corner = Corner::new(site, keys);
        if !corner.is_within(reach) {
            return false;
        }
        sides.push(Side { corner: corner.position, is_plain, neighbor: next as u32 });
        if next == nearest {
            return true;
        }
        current = next;
    }
}

/// The neighbour after `a`, the three least keys of the points on the circle between them, and
/// whether there are no more than three.
fn step(others: &[Offset], a: Offset) -> Option<(usize, [i64; 3], bool)> {
    // The centre of the circle through `b` lies `along / left` of the way out along the bisector.
    let (mut best, mut best_along, mut best_left) = (None, 1, 0);
    let (mut keys, mut is_plain) = ([0; 3], true);
    for (index, &b) in others.iter().enumerate() {
        let left = a.cross(b);
        if left <= 0 {
            continue;
        }
        let along = b.dot(b.minus(a));
        let product = |p: i64, q: i64| i128::from(p) * i128::from(q);
        match product(along, best_left).cmp(&product(best_along, left)) {
            Ordering::Less => {
                (best, best_along, best_left) = (Some(index), along, left);
                (keys, is_plain) = ([0, a.key(), b.key()], true);
            }
            // Of several points on one circle, only the one next to the site shares a side with it.
            Ordering::Equal => {
                is_plain = false;
                if others[best?].cross(b) >= 0 {
                    best = Some(index);
                }
                if !keys.contains(&b.key()) {
                    keys.sort_unstable();
                    keys[2] = keys[2].min(b.key());
                }
            }
            Ordering::Greater => {}
        }
    }
    Some((best?, keys, is_plain))
}
