// A position, split so that it is as precise far from the origin as near it.
struct WorleyPosition {
    ivecD cell;
    vecD fraction;
};

inline WorleyPosition worley_position(ivecD origin, vecD offset) {
    WorleyPosition at;
    at.cell = origin + ivecD(floor(offset));
    /// The clamp turns NaN, which no search could end on, into a number.
    at.fraction = clamp(offset - floor(offset), 0.0, 1.0);
    return at;
}

vecD worley_snap(vecD offset) {
    return round_even(offset * 1048576.0) / 1048576.0;
}

inline float worley_snap(float weight) {
    return round_even(weight * 1048576.0) / 1048576.0;
}

// The cell modulo the period. GPUs disagree on % for negative numbers.
uvecD worley_modulo(ivecD cell, uvecD period) {
    uvecD negative = uvecD(0u) - (uvecD(cell) >> 31u);
    uvecD size = uvecD(cell) ^ negative;
    return ((size - size / max(period, 1u) * period) ^ negative) + (period & negative);
}

inline uvecD worley_wrap(ivecD cell, uvecD period) {
    return PERIODIC ? worley_modulo(cell, period) : uvecD(cell);
}

/// Division of integers is slow, so the rest do without it.

// The cell modulo the period, if it is at most a period outside the tile.
uvecD worley_modulo_near(uvecD cell, uvecD period) {
    uvecD raised = min(cell, cell + period);
    return min(raised, raised - period);
}

/// A look knows which tile its sample is in, unless the warp has moved it.
inline ivecD worley_reduce(ivecD cell, WorleyOptions o) {
    if (!PERIODIC) {
        return cell;
    }
    return ivecD(LOOK && o.warp == 0.0 ? worley_modulo_near(uvecD(cell) - o.corner, o.period)
        : worley_modulo(cell, o.period));
}

// The upper 32 bits of a * b.
uvecD worley_high(uvecD a, uvecD b) {
    uvecD first = (a >> 16u) * (b & 0xFFFFu) + (((a & 0xFFFFu) * (b & 0xFFFFu)) >> 16u);
    uvecD second = (a & 0xFFFFu) * (b >> 16u) + (first & 0xFFFFu);
    return (a >> 16u) * (b >> 16u) + (first >> 16u) + (second >> 16u);
}

// A position times whole + part / 2^32 + rest, which is more digits than a float holds.
WorleyPosition worley_scale(WorleyPosition at, uvecD whole, uvecD part, vecD rest) {
    uvecD cell = uvecD(at.cell);
    uvecD fraction = uvecD(at.fraction * 4294967296.0);
    uvecD cells = cell * whole + worley_high(cell, part) + worley_high(fraction, whole);
    cells -= (cell >> 31u) * part;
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
    uvecD salt; // What sets its seed and its octave apart from the others
    uvecD period;
    ivecD cell;
    vecD fraction;
    vecD spread; // How far a point can be from its cell's centre
    uvecD slide; // How far each row is from the one before, in 2^-20 of a cell
    bool bordering; // Whether the nearest point is known, and its borders are sought
    vecD scale; // Its cells, to one of the first octave's
    vec2 shares; // Of a weight: the part that many points have some of, and the part that few have
    float heaviest; // The greatest weight, a squared radius
    WorleyMatrix lens; // The position by the picture's coordinates, over `zoom`
    float zoom; // A step in the picture is at most this many times as long in cells
    float lane[LANES]; // From the tile's centre to a lane of its samples
    vecD extent; // From the tile's centre to its corner
    int ordinal; // 1 for a point that is known to be the first seen, 2 for the second, or else 0
    bool culling; // Whether the cutoff is known
    float cutoff; // No sample of the tile needs a point of greater rank
};

inline WorleyFrame worley_frame(WorleyPosition at, WorleyOptions o, int stream) {
    uvecD period = o.period;
    vecD scale = vecD(1.0);
    at.cell = worley_reduce(at.cell, o);
    if (SCALED && TABLE) {
        uvecD whole = uvecD(1u);
        uvecD part = uvecD(0u);
        vecD rest = vecD(0.0);
        if (FROM_UNIFORMS) {
            int row = FIRST_LAYER + 4 * (stream < WAVES ? stream : stream - WAVES + MAX_OCTAVES);
            whole = uvecD(UNIFORMS[row]);
            part = uvecD(UNIFORMS[row + 1]);
            rest = from_bits(uvecD(UNIFORMS[row + 2]));
            period = PERIODIC ? uvecD(UNIFORMS[row + 3]) : period;
        } else {
            each (n, LAYERS) {
                if (stream == LAYER_STREAM[n]) {
                    whole = LAYER_WHOLE[n];
                    part = LAYER_PART[n];
                    rest = LAYER_REST[n];
                    period = PERIODIC ? LAYER_PERIOD[n] : period;
                }
            }
        }
        scale = vecD(whole) + vecD(part) / 4294967296.0;
        at = worley_scale(at, whole, part, rest);
    }
    if (SCALED && !TABLE) {
        int octave = stream < WAVES ? stream : stream - WAVES;
        if (o.uneven && PERIODIC) {
            // Each octave has a whole number of cells across the tile. Floats would misround some halves.
            WorleyPosition count = worley_position(ivecD(period), vecD(0.0));
            for (int k = 0; k <= octave; k++) {
                float factor = k == 0 ? o.frequency : o.lacunarity;
                uint part = uint(fract(factor) * 4294967296.0);
                count = worley_scale(count, uvecD(uint(factor)), uvecD(part), vecD(0.0));
            }
            period = max(uvecD(count.cell + ivecD(step(0.5, count.fraction))), 1u);
            scale = vecD(period) / vecD(o.period);
            at = worley_position(ivecD(0), (vecD(at.cell) + at.fraction) * scale);
        } else {
            float frequency = o.frequency;
            for (int k = 0; k < octave; k++) {
                frequency *= o.lacunarity;
            }
            scale = vecD(frequency);
            period = PERIODIC ? period * uint(frequency) : period;
            if (o.uneven) {
                at = worley_position(ivecD(0), (vecD(at.cell) + at.fraction) * frequency);
            } else {
                at = worley_position(at.cell * int(frequency), at.fraction * frequency);
            }
        }
    }
    if (SCALED && PERIODIC) {
        // Scaling may round a position up to the tile's end.
        at.cell = ivecD(min(uvecD(at.cell), uvecD(at.cell) - period));
    }
    uvecD h = worley_mix(o.seed) + (uint(4 * stream) + uvecD(each axis: uint(axis + 1))) * GOLDEN;
    WorleyFrame frame;
    frame.salt = uvecD(each axis: worley_mix(h[axis]));
    frame.period = period;
    frame.cell = at.cell;
    frame.fraction = at.fraction;
    frame.spread = vecD(o.graded ? 0.5 : 0.5 * o.jitter);
    frame.slide = uvecD(0x80000u);
    frame.bordering = false;
    frame.scale = scale;
    frame.ordinal = 0;
    frame.culling = false;
    if (o.hex) {
        // An odd period spreads its missing half step over the tile.
        uvecD odd = period & 1u;
        frame.slide -= odd * (0x80000u / max(period, 1u));
        frame.spread.x += worley_row_sum(odd) == 0u ? 0.25 : 0.5;
    }
    return frame;
}

// The cell that is -1, 0 or 1 from the sample's on each axis, modulo the period.
uvecD worley_step(WorleyFrame frame, ivecD hop) {
    uvecD cell = uvecD(frame.cell + hop);
    return min(cell, cell - uvecD(hop) * frame.period);
}

// The cell that is `hop` from the sample's, modulo the period.
uvecD worley_leap(WorleyFrame frame, ivecD hop) {
    vecD laps = floor((vecD(hop) + 0.5) / vecD(max(frame.period, 1u)));
    uvecD cell = uvecD(frame.cell + hop) - uvecD(ivecD(laps)) * frame.period;
    return min(cell, cell - frame.period);
}

inline uvecD worley_adjacent(WorleyFrame frame, ivecD hop) {
    return PERIODIC ? worley_step(frame, hop) : uvecD(frame.cell + hop);
}

inline uvecD worley_distant(WorleyFrame frame, ivecD hop) {
    return PERIODIC ? worley_leap(frame, hop) : uvecD(frame.cell + hop);
}
