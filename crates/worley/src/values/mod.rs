//! What a pattern gives at a position, and how that is made from a search's results.
//!
//! A new value takes a row in [`table`], and an arm in [`formula`] unless one there suits it.

mod formula;
mod identity;
mod needs;
mod output;
mod share;
mod table;

pub(crate) use formula::{Conversion, Formula};
pub use identity::Identity;
pub(crate) use needs::Needs;
pub use output::Output;
pub(crate) use share::Share;
pub(crate) use table::Definition;
pub use table::Value;
