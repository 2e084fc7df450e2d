//! Working memory, kept for each thread so that small calls needn't allocate it.

use std::cell::RefCell;

use super::write::Writer;
use crate::samples::{Copies, Frames, Input, Plane, Positions};
use crate::search::Searcher;
use crate::warp::Waves;

/// About 500 KB, a few MB after many points to a cell, and up to 30 MB after stored points. The parts are boxed one by one, lest they
/// all pass through a small stack.
#[derive(Default)]
pub(crate) struct Scratch {
    pub input: Box<Input>,
    /// The input's samples one by one, when it is a strip.
    pub expanded: Box<Positions>,
    /// The input, in the cells of an octave.
    pub scaled: Box<Positions>,
    pub waves: Waves,
    pub frames: Frames,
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
        // There can be several, since a density may sample a pattern in the midst of a search.
        #[allow(clippy::vec_box, reason = "one is moved in and out for each call")]
        type Idle = Vec<Box<Scratch>>;
        thread_local!(static IDLE: RefCell<Idle> = const { RefCell::new(Vec::new()) });
        let mut scratch = IDLE.with_borrow_mut(Vec::pop).unwrap_or_default();
        let result = work(&mut scratch);
        IDLE.with_borrow_mut(|idle| idle.push(scratch));
        result
    }
}
