//! The ways of searching. [`plan`](crate::plan) chooses among them.

/// A way of finding the nearest points. All give the same bits, so only tests need to name one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Strategy {
    /// One sample at a time, with the cells around it in the SIMD lanes.
    Single,
    /// One window of cells serves a whole image that is smaller than a cell.
    Chunk,
    /// A window slides down each column of a grid that has few samples to a cell.
    CoarseGrid,
    /// The points near a tile of a grid are hashed once, and assigned to its patches.
    FineGrid,
    /// [`Self::Scattered`], from the caller's list of points straight to the caller's buffer.
    Stream,
    /// One culled list of points serves a run of samples that lie close together.
    Coherent,
    /// [`Self::Window`] with everything constant, for distances on a jittered grid.
    Scattered,
    /// Each SIMD lane hashes the cells around its own sample. It supports every request whose
    /// points are hashed where they are needed.
    Window,
    /// Each sample gathers the points around it, if those are spaced or follow a density.
    Stored,
}

impl Strategy {
    /// Whether it writes a block of a grid straight to the caller's buffer.
    pub(crate) fn writes_blocks(self) -> bool {
        matches!(self, Self::Chunk | Self::CoarseGrid | Self::FineGrid)
    }
}
