//! The limits on a recipe. They bound the work that text from a stranger can ask for.

/// The longest source text, in bytes.
pub const MAX_SOURCE_BYTES: usize = 65_536;
/// The deepest expression. Each operator in a chain such as `a + b + c` is one level.
pub(crate) const MAX_NESTING: usize = 64;
/// The deepest expression, counting the bodies of the functions and looks that it calls.
pub(crate) const MAX_EXPANDED_NESTING: usize = 256;
/// The other files and built-in looks that a recipe names, directly or not.
pub(crate) const MAX_FILES: usize = 32;
/// Calls to `look`.
pub(crate) const MAX_LOOKS: usize = 32;
/// Numbers, names, operators and calls: in each file, and in the whole recipe once it is expanded.
pub(crate) const MAX_TERMS: usize = 4096;
/// Arguments of one call.
pub(crate) const MAX_ARGUMENTS: usize = 33;
pub(crate) const MAX_PARAMS: usize = 32;
pub(crate) const MAX_OUTPUTS: usize = 16;
/// Characters in a name.
pub(crate) const MAX_NAME: usize = 64;
/// Calls to `cells`, `noise`, `warp` and `scatter`. A shader compiler inlines every one.
pub(crate) const MAX_PATTERNS: usize = 48;
/// The summed [`Pattern::cost`](crate::program::Pattern::cost) of those calls.
pub(crate) const MAX_COST: u32 = 256;
/// The `reach` of a `scatter`, in cells.
pub(crate) const MAX_REACH: f32 = 3.0;
/// The terms of a scatter's body, summed over the points in reach, that add 1 to the cost.
pub(crate) const TERMS_PER_COST: u32 = 64;
/// How many times as much a pattern costs if it has a `density`.
pub(crate) const DENSITY_COST: u32 = 3;
/// How many times over a pattern pays for the calls in its `density`, which a search reads often.
pub(crate) const DENSITY_READS: u32 = 4;
/// Cells along one side of the tile.
pub(crate) const MAX_COUNT: f32 = 4096.0;
/// Added to a count before its floor is taken. A count such as `0.9 * 35` is a half give or take a
/// rounding error, and a GPU's error must not make it a different pattern from the CPU's.
pub(crate) const COUNT_ROUNDING: f32 = 0.501;
/// The side of the volume that a look may suggest.
pub(crate) const MAX_VOLUME: f32 = 512.0;
