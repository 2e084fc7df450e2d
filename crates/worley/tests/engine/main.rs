//! The engine's promises: exact, the same bits everywhere, right far away, tiling, and random.

mod cases;
mod exact;
mod oracle;
mod same_bits;
