//! Labels for stored points, which can only be counted by listing them.

use rustc_hash::FxHashMap;

use super::census::Owner;
use crate::cells::points::Listing;
use crate::error::Error;

/// The most points, and the most cells, that are listed. Each point takes about 40 bytes.
const MOST: usize = 1 << 25;

#[derive(Clone, Debug)]
pub(super) struct Roster {
    /// Cells are reduced by the period along the axes that wrap.
    labels: FxHashMap<Owner, u32>,
    wraps: [u32; 4],
    /// How many of the points are in the box.
    pub count: u32,
}

impl Roster {
    /// Numbers the points in a box, and then the others in its surroundings, which are listed.
    pub fn new(
        listing: Listing,
        [inner, outer]: [[&[f64]; 2]; 2],
        wraps: [u32; 4],
    ) -> Result<Self, Error> {
        let too_many = || Error::option("cells", format!("labels can list at most {MOST} points"));
        if outer[0].iter().zip(outer[1]).map(|(min, max)| max - min).product::<f64>() > MOST as f64
        {
            return Err(too_many());
        }
        let mut roster = Self { labels: FxHashMap::default(), wraps, count: 0 };
        let mut others = Vec::new();
        for point in listing.filter(|point| point.is_in(outer[0], outer[1])) {
            let owner = roster.wrapped(Owner { cell: point.cell, slot: point.slot });
            if point.is_in(inner[0], inner[1]) {
                roster.labels.insert(owner, roster.count);
                roster.count += 1;
            } else {
                others.push(owner);
            }
            if roster.count as usize + others.len() > MOST {
                return Err(too_many());
            }
        }
        roster.labels.extend(others.into_iter().zip(roster.count..));
        Ok(roster)
    }

    fn wrapped(&self, mut owner: Owner) -> Owner {
        for (cell, period) in owner.cell.iter_mut().zip(self.wraps) {
            *cell = cell.checked_rem_euclid(period as i32).unwrap_or(*cell);
        }
        owner
    }

    pub fn label(&self, owner: Owner) -> Option<u32> {
        self.labels.get(&self.wrapped(owner)).copied()
    }
}
