//! Random numbers for the rows' inputs, the same in our program and the peers'.

/// `WORLEY_BENCH_SEED`, from which the sizes, densities and origins of grids are drawn. Without
/// one, grids are just as they are listed.
pub fn seed() -> Option<u64> {
    std::env::var("WORLEY_BENCH_SEED").ok().map(|seed| seed.parse().expect("a whole number"))
}

pub struct Dice(u64);

impl Dice {
    /// Dice for one input, which `key` tells from the others.
    pub fn new(key: u64) -> Self {
        let mixed = seed().unwrap_or(0).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        Self((mixed ^ mixed >> 32).wrapping_add(key.wrapping_mul(0xD6E8_FEB8_6659_FD93)))
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        low + (high - low) * (self.0 >> 11) as f64 / (1u64 << 53) as f64
    }
}
