//! The engine's promises: exact, the same bits everywhere, right far away, tiling, and random.

mod cases;
mod definition;
mod exact;
mod gradient;
mod hard_samples;
mod labels;
mod layering;
mod limits;
mod nearby;
mod oracle;
mod pinned;
mod polygons;
mod randomness;
mod regions;
mod same_bits;
mod shapes;
mod sizes;
mod slopes;
mod strategies;
mod varied;
