//! The borders of samples that share a list of points, cell by cell.
//!
//! A point *owns* the samples that it is nearest to, and its borders are the same planes for all of
//! them. So each owner's [`bisectors`] are set up once. For each box of samples that it may own a
//! part of, they are culled to the few that may be nearest there, and [`owners`] measures only those.

mod bisectors;
mod owners;

pub(super) use owners::Owners;
