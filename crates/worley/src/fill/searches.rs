//! The octaves that a call draws on, and what the search of each must find.

use std::ops::Deref;

use crate::pattern::lattice::Lattice;
use crate::pattern::octaves::Octave;
use crate::query::Query;
use crate::samples::Samples;
use crate::values::{Needs, Output, Share};
use crate::worley::Worley;

/// One octave, its query, and its weight in the sum.
pub(super) struct OctaveSearch<'a> {
    pub octave: Octave,
    pub query: Query<'a>,
    pub share: Share,
}

/// One for each octave. A call for a single octave, which may be for a few samples, allocates nothing.
#[allow(clippy::large_enum_variant, reason = "it stays on the stack")]
pub(super) enum Searches<'a> {
    One([OctaveSearch<'a>; 1]),
    Several(Vec<OctaveSearch<'a>>),
}

impl<'a> Searches<'a> {
    /// The first octave, as the only one.
    #[inline]
    pub fn first(pattern: &Worley, samples: &Samples<'a>, needs: Needs) -> Self {
        let (octave, share) = (Octave::lone(pattern.settings().period), Share::WHOLE);
        Self::One([OctaveSearch {
            octave,
            query: query(pattern, (&octave, pattern.lattice), samples, needs),
            share,
        }])
    }

    #[inline]
    pub fn for_outputs(pattern: &Worley, samples: &Samples<'a>, outputs: &[Output]) -> Self {
        let (settings, first) = (pattern.settings(), Needs::of(outputs));
        if settings.octaves == 1 || !outputs.iter().any(Output::sums_octaves) {
            return Self::first(pattern, samples, first);
        }
        let later = Needs::of(outputs.iter().filter(|output| output.sums_octaves()));
        let search = |(number, octave): (usize, Octave)| {
            let needs = if number == 0 { first } else { later };
            let query = query(pattern, (&octave, settings.lattice(&octave)), samples, needs);
            OctaveSearch { octave, query, share: Share::new(number, octave.weight) }
        };
        Self::Several(settings.fractal().octaves().enumerate().map(search).collect())
    }
}

#[inline]
fn query<'a>(
    pattern: &Worley,
    (octave, lattice): (&Octave, Lattice),
    samples: &Samples<'a>,
    needs: Needs,
) -> Query<'a> {
    let needs = if samples.jacobians.is_some() { needs.stretched() } else { needs };
    pattern.query(lattice, needs, samples.dimensions).graded(samples.density, octave)
}

impl<'a> Deref for Searches<'a> {
    type Target = [OctaveSearch<'a>];

    #[inline]
    fn deref(&self) -> &[OctaveSearch<'a>] {
        match self {
            Self::One(searches) => searches,
            Self::Several(searches) => searches,
        }
    }
}
