//! Working memory, kept for each thread so that small calls needn't allocate it.

use std::cell::RefCell;

use crate::finish::Finisher;
use crate::gradient::Waves;
use crate::positions::Positions;
use crate::search::Searcher;
use crate::walk::Input;

/// About 700 KB, or a few MB after many points to a cell. The parts are boxed one by one, lest they
/// all pass through a small stack.
#[derive(Default)]
pub(crate) struct Scratch {
    pub input: Box<Input>,
    /// The input's samples one by one, when it is a strip.
    pub expanded: Box<Positions>,
    /// The input, in the cells of an octave.
    pub scaled: Box<Positions>,
    pub waves: Waves,
    pub searcher: Searcher,
    pub finisher: Box<Finisher>,
    pub block_stragglers: Vec<[u16; 4]>,
}

impl Scratch {
    pub fn with<T>(work: impl FnOnce(&mut Self) -> T) -> T {
        thread_local!(static SCRATCH: RefCell<Scratch> = RefCell::default());
        SCRATCH.with_borrow_mut(work)
    }
}
