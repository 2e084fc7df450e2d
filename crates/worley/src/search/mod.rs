//! The exact search for the nearest points. docs/search.md tells the whole story.
//!
//! Every [strategy](crate::strategy::Strategy) looks at some of the points, and then
//! [proves](proof), sample by sample, that none of the others can matter. The few samples left
//! unproven are *stragglers*, which [`widen`] searches again in ever wider windows. So a strategy's
//! tuning can cost time but never change a bit.
//!
//! Searches compare *ranks*. A rank is a number that orders as a distance does: under the Euclidean
//! metric, its square.
//!
//! | Module | Job |
//! |---|---|
//! | [`searcher`] | Runs the strategies on a batch or a block |
//! | [`window`], [`scattered`], [`stream`], [`stored`], [`coherent`], [`grid`], [`single`] | The strategies |
//! | [`reduce`], [`trace`], [`ranks`], [`hits`] | What a search keeps of the points that it sees |
//! | [`candidates`], [`borders`] | The points and the borders that matter in a box of samples |
//! | [`span`], [`stencil`], [`runs`] | The cells around a sample, and their hashes |
//! | [`tag`] | Short names for points |

mod borders;
mod candidates;
mod coherent;
mod grid;
mod hits;
mod proof;
mod ranks;
mod reduce;
mod runs;
mod scattered;
mod searcher;
pub(crate) mod single;
mod span;
mod stencil;
mod stored;
mod stream;
mod tag;
mod trace;
mod widen;
mod window;

pub(crate) use candidates::{Bounds, Candidates};
pub(crate) use grid::{Block, NameFunction, Namer};
pub(crate) use hits::{Batch, Hits};
pub(crate) use searcher::Searcher;
pub(crate) use span::Span;
pub(crate) use stream::Stream;
pub(crate) use tag::Packing;
