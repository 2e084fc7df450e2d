/// The shaders' search is in this folder. `form/parse.rs` explains the notation, and
/// `shader/search.rs` supplies the names in capitals.
///
/// It is written for every option at once. A member that only ever holds one constant is replaced
/// by it, and whatever that leaves unused is dropped, so an export has only the lines that it needs.

struct WorleyOptions {
    uint seed;
    uvecD period; // Cells after which the pattern repeats; 0 is never
    vecD count; // Cells across a tile
    uvecD corner; // The first cell of the sample's tile
    int points; // In each cell
    uint empty_share; // Of Poisson cells: ceil(exp(-points) * 2^28)
    float jitter; // From 0 to 1
    float variety; // Of the cells' sizes, from 0 to 1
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
    vec4 map; // The corner and the size of the density's picture, in cells
    vec2 limits; // The least and the greatest density
    float moment; // The look's phase, for its density
    Params params; // The look's parameters, for its density
    WorleyMatrix bend; // The warped position, by the position
    WorleyMatrix lens; // The position, by the picture's coordinates
    float blur; // From the pixel's centre to its rim, in cells
    ivecD first_hop; // A search starts with the box of cells from this to the next
    ivecD last_hop;
    bool uneven; // Whether an octave's frequency is no whole number
    bool hex;
    bool poisson;
    bool spaced;
    bool varied; // Whether the points have weights
    bool graded; // Whether there is a density
    bool blurred; // Whether octaves that are too fine for the pixel fade
    bool projected; // Whether borders are measured in the picture, through the lens
    bool placed; // Whether the points are anywhere but where their hash puts them
    bool close; // Whether two such points may all but coincide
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

inline uvecD worley_tile_corner(vec3 p, WorleyOptions o) {
    return uvecD(ivecD(floor(vecD(p)))) * o.period;
}

inline vecD worley_across(WorleyOptions o) {
    return PERIODIC ? vecD(o.period) : o.count;
}
