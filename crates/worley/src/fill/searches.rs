//! The octaves that a call draws on, and what the search of each must find.

use std::ops::Deref;

use crate::pattern::octaves::Octave;
use crate::query::Query;
use crate::values::{Needs, Output, Share};
use crate::worley::Worley;

/// One octave, its query, and its weight in the sum.
pub(super) struct OctaveSearch {
    pub octave: Octave,
    pub query: Query,
    pub share: Share,
}

/// One for each octave. A call for a single octave, which may be for a few samples, allocates nothing.
#[allow(clippy::large_enum_variant, reason = "it stays on the stack")]
pub(super) enum Searches {
    One([OctaveSearch; 1]),
    Several(Vec<OctaveSearch>),
}

impl Searches {
    /// The first octave, as the only one.
    #[inline]
    pub fn first(pattern: &Worley, dimensions: usize, needs: Needs) -> Self {
        let (octave, share) = (Octave::lone(pattern.settings().period), Share::WHOLE);
        Self::One([OctaveSearch {
            octave,
            query: pattern.query(pattern.lattice, needs, dimensions),
            share,
        }])
    }

    #[inline]
    pub fn for_outputs(pattern: &Worley, dimensions: usize, outputs: &[Output]) -> Self {
        let (settings, first) = (pattern.settings(), Needs::of(outputs));
        if settings.octaves == 1 || !outputs.iter().any(Output::sums_octaves) {
            return Self::first(pattern, dimensions, first);
        }
        let later = Needs::of(outputs.iter().filter(|output| output.sums_octaves()));
        let search = |(number, octave): (usize, Octave)| {
            let needs = if number == 0 { first } else { later };
            let query = pattern.query(settings.lattice(&octave), needs, dimensions);
            OctaveSearch { octave, query, share: Share::new(number, octave.weight) }
        };
        Self::Several(settings.fractal().octaves().enumerate().map(search).collect())
    }
}

impl Deref for Searches {
    type Target = [OctaveSearch];

    #[inline]
    fn deref(&self) -> &[OctaveSearch] {
        match self {
            Self::One(searches) => searches,
            Self::Several(searches) => searches,
        }
    }
}
