// What a call may ask for, beyond what all of them do. @optional
const uint $constant = $bit; @*optional

struct WorleyOptions {
    uint seed;
    uint features; @optional
    uvecD period; // Cells after which the pattern repeats; 0 is never @period
    int points; // In each cell @crowded
    uint empty_share; // Of Poisson cells: ceil(exp(-points) * 2^28) @poisson
    float jitter; // From 0 to 1 @jitter
    float exponent; // Of the Minkowski metric @minkowski
    float smoothness; // From 0 to 1, in cells @blends
    float phase; // Loops from 0 to 1 @animated
    int octaves; @scaled
    float frequency; // Of the first octave @scaled @!table
    float lacunarity; @scaled @!table
    float gain; @scaled
    float warp; // In cells @warp
    float warp_frequency; @warp @!table
    int warp_octaves; @warp
};

bool worley_has(WorleyOptions o, uint feature) {
    return (o.features & feature) != 0u;
}

#if look
// A pattern with about this many cells along each side of the tile.
WorleyOptions worley_options(vec3 count, uint seed$features_parameter) {
    WorleyOptions o;
    o.seed = seed;
    o.features = features; @optional
    o.period = uvecD(clamp(floor($lower(count) + $count_rounding), vecD(1.0), vecD($max_count)));
#else
WorleyOptions worley_defaults() {
    WorleyOptions o;
    o.seed = $seed;
    o.period = $period; @period
#end
    o.points = $points; @crowded
    o.empty_share = $empty_share; @poisson
    o.jitter = $jitter; @jitter
    o.exponent = $exponent; @minkowski
    o.smoothness = $smoothness; @blends
    o.phase = $phase; @animated
    o.octaves = $octaves; @scaled
    o.frequency = 1.0; @scaled @!table
    o.lacunarity = $lacunarity; @scaled @!table
    o.gain = $gain; @scaled
    o.warp = $warp; @warp
    o.warp_frequency = $warp_frequency; @warp @!table
    o.warp_octaves = $warp_octaves; @warp
    return o;
}
