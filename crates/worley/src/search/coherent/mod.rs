//! Samples that lie close together, as in a warped image or on a mesh: one list of points serves a
//! whole run of them.
//!
//! A batch is cut into [`groups`] of consecutive samples. A run of groups that fits a small box is a
//! [`cluster`]: its points are gathered once, and it is halved and culled until few are left.
//! Borders are then measured in [`patches`].

mod cluster;
mod groups;
mod patches;
mod shared;

pub(super) use cluster::{Memory, search};
pub(super) use groups::Groups;
