/// The shaders' search is in this folder. `form/parse.rs` explains the notation, and
/// `shader/search.rs` supplies the names in capitals.
///
/// It is written for every option at once. A member that only ever holds one constant is replaced
/// by it, and whatever that leaves unused is dropped, so an export has only the lines that it needs.

struct WorleyOptions {
    uint seed;
    uvecD period; // Cells after which the pattern repeats; 0 is never
    vecD count; // Cells across a tile
    int points; // In each cell
    uint empty_share; // Of Poisson cells: ceil(exp(-points) * 2^28)
    float jitter; // From 0 to 1
    float exponent; // Of the Minkowski metric
    float smoothness; // From 0 to 1, in cells
    float phase; // Loops from 0 to 1
    int octaves;
    float frequency; // Of the first octave
    float lacunarity;
    float gain;
    float warp; // In cells
    float warp_frequency;
    int warp_octaves;
    bool hex;
    bool poisson;
    bool animated; // Whether the points move with the phase
    bool manhattan;
    bool chebyshev;
    bool minkowski;
    bool f2; // Whether the two nearest points are wanted
    bool f3; // Whether the three nearest points are wanted
    bool f4; // Whether the four nearest points are wanted
    bool smoothed; // Whether the smooth distance is wanted
    bool borders; // Whether the nearest border is wanted
    bool rounded; // Whether it is wanted with round corners
};

/// The Rust code sets the other members in both of these.

WorleyOptions worley_defaults() {
    WorleyOptions o;
    return o;
}

// A pattern with about this many cells along each side of the tile.
WorleyOptions worley_options(vec3 count, uint seed) {
    WorleyOptions o;
    o.seed = seed;
    o.period = PERIODIC ? uvecD(worley_count(count)) : uvecD(0u);
    o.count = worley_count(count);
    return o;
}

inline vecD worley_across(WorleyOptions o) {
    return PERIODIC ? vecD(o.period) : o.count;
}
