// A position, split so that it is as precise far from the origin as near it.
struct WorleyPosition {
    ivecD cell;
    vecD fraction;
};

WorleyPosition worley_position(ivecD origin, vecD offset) {
    WorleyPosition at;
    at.cell = origin + ivecD(floor(offset));
    // The clamp turns NaN, which no search could end on, into a number.
    at.fraction = clamp(offset - floor(offset), vecD(0.0), vecD(1.0));
    return at;
}

vecD worley_snap(vecD offset) {
    return roundEven(offset * 1048576.0) / 1048576.0;
}

// The cell modulo the period. GPUs disagree on % for negative numbers.
uvecD worley_wrap(ivecD cell, uvecD period) {
    uvecD negative = uvecD(0u) - (uvecD(cell) >> $each(31u));
    uvecD size = uvecD(cell) ^ negative;
    return ((size - size / max(period, uvecD(1u)) * period) ^ negative) + (period & negative);
}

// The same, for a cell at most one step outside the tile.
uvecD worley_wrap_near(ivecD cell, uvecD period) {
    uvecD raised = min(uvecD(cell), uvecD(cell) + period);
    return min(raised, raised - period);
}

// The upper 32 bits of a * b.
uvecD worley_high(uvecD a, uvecD b) {
    uvecD shift = uvecD(16u);
    uvecD low = uvecD(0xFFFFu);
    uvecD first = (a >> shift) * (b & low) + (((a & low) * (b & low)) >> shift);
    uvecD second = (a & low) * (b >> shift) + (first & low);
    return (a >> shift) * (b >> shift) + (first >> shift) + (second >> shift);
}

// A position times whole + part / 2^32 + rest, which is more digits than a float holds.
WorleyPosition worley_scale(WorleyPosition at, uvecD whole, uvecD part, vecD rest) {
    uvecD cell = uvecD(at.cell);
    uvecD fraction = uvecD(at.fraction * 4294967296.0);
    uvecD cells = cell * whole + worley_high(cell, part) + worley_high(fraction, whole);
    cells -= (cell >> $each(31u)) * part;
    vecD left = vecD(cell * part) + vecD(fraction * whole) + at.fraction * vecD(part);
    return worley_position(ivecD(cells), left / 4294967296.0 + vecD(at.cell) * rest);
}

// The first octave's share of the sum.
float worley_first_weight(WorleyOptions o) {
    float total = 0.0;
    for (int k = 0; k < o.octaves; k++) {
        total = 1.0 + total * o.gain;
    }
    return 1.0 / total;
}

// A sample as one octave sees it.
struct WorleyFrame {
    uvecD salt;
    uvecD period; @period
    ivecD cell;
    vecD fraction;
    vecD spread; // How far a point can be from its cell's centre @cells
    uvecD slide; // How far each row is from the one before, in 2^-20 of a cell @hex
    bool bordering; // Whether the nearest point is known, and its borders are sought @borders
    vecD scale; @tile
    float $lane; // From the tile's centre to a lane of its samples @*lanes
    vecD extent; // From the tile's centre to its corner @tile
    int ordinal; // 1 for a point that is known to be the first seen, 2 for the second, or else 0 @sifted
    bool culling; // Whether the cutoff is known @tile
    float cutoff; // No sample of the tile needs a point of greater rank @tile
};

WorleyFrame worley_frame(WorleyPosition at, WorleyOptions o, int stream) {
    WorleyFrame frame;
    frame.salt = worley_salt(o.seed, stream);
    frame.period = o.period; @period
    frame.scale = vecD(1.0); @tile
#if scaled
    at.cell = ivecD(worley_wrap(at.cell, o.period)); @period
#if table
#if uniforms
    int row = $first_layer + 4 * choose(stream < $waves, stream, stream - $waves + $max_octaves);
    uvecD whole = worley_uniforms[row].$xy;
    uvecD part = worley_uniforms[row + 1].$xy;
    vecD rest = from_bits(vecD, worley_uniforms[row + 2].$xy);
    frame.period = worley_uniforms[row + 3].$xy; @period
    frame.scale = vecD(whole) + vecD(part) / 4294967296.0; @tile
#else
    uvecD whole = uvecD(1u);
    uvecD part = uvecD(0u);
    vecD rest = vecD(0.0);
#each layers
    if (stream == $stream) {
        whole = $whole;
        part = $part;
        rest = $rest;
        frame.period = $own_period; @period
    }
#end
#end
    at = worley_scale(at, whole, part, rest);
#else
    int octave = choose(stream < $waves, stream, stream - $waves);
#if uneven
    // Each octave has a whole number of cells across the tile. Floats would misround some halves.
    WorleyPosition count = worley_position(ivecD(o.period), vecD(0.0));
    for (int k = 0; k <= octave; k++) {
        float factor = choose(k == 0, o.frequency, o.lacunarity);
        uint part = uint(fract(factor) * 4294967296.0);
        count = worley_scale(count, uvecD(uint(factor)), uvecD(part), vecD(0.0));
    }
    frame.period = max(uvecD(count.cell + ivecD(step(vecD(0.5), count.fraction))), uvecD(1u));
    vecD ratio = vecD(frame.period) / vecD(o.period);
    at = worley_position(ivecD(0), (vecD(at.cell) + at.fraction) * ratio);
#else
    float frequency = o.frequency;
    for (int k = 0; k < octave; k++) {
        frequency *= o.lacunarity;
    }
    frame.period *= uint(frequency); @period
    at = worley_position(at.cell * int(frequency), at.fraction * frequency);
#end
#end
#end
    frame.cell = ivecD(worley_wrap(at.cell, frame.period)); @period
    frame.cell = at.cell; @!period
    frame.fraction = at.fraction;
    frame.spread = vecD(0.5 * o.jitter); @cells @jitter
    frame.spread = vecD(0.5); @cells @!jitter
#if hex
    frame.slide = uvecD(0x80000u);
#end
#when hex
#if period
    // An odd period spreads its missing half step over the tile.
    uvecD odd = frame.period & uvecD(1u);
    frame.slide -= odd * (0x80000u / max(frame.period, uvecD(1u)));
    frame.spread.x += choose($row_sum(odd) == 0u, 0.25, 0.5);
#else
    frame.spread.x += 0.25;
#end
#end
    frame.bordering = false; @borders
    return frame;
}
