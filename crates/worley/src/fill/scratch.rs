//! Working memory, kept for each thread so that small calls needn't allocate it.

use std::cell::RefCell;

use super::write::Writer;
use crate::samples::{Copies, Input, Plane, Positions};
use crate::search::Searcher;
use crate::warp::Waves;

/// About 500 KB, or a few MB after many points to a cell. The parts are boxed one by one, lest they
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
    pub(super) writer: Box<Writer>,
    pub block_stragglers: Vec<[u16; 4]>,
    pub(super) streaming: Box<Streaming>,
}

/// The stragglers of a batch that is streamed.
#[derive(Default)]
pub(super) struct Streaming {
    /// Their places in the batch.
    pub unproven: Plane<u16>,
    pub copies: Copies,
    pub values: Plane<f32>,
    /// Which of them the second pass left unproven too.
    pub again: Plane<u16>,
}

impl Scratch {
    pub fn with<T>(work: impl FnOnce(&mut Self) -> T) -> T {
        thread_local!(static SCRATCH: RefCell<Scratch> = RefCell::default());
        SCRATCH.with_borrow_mut(work)
    }
}
