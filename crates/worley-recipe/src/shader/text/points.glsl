struct WorleyPoint {
    vecD offset; // From the sample
    ivecD hop; // From the sample's cell to its own
    int slot; // Which of its cell's points it is
    int order; // Its place in lattice order
    uint key; // Its id, before the last mixing
    float area; // The squared spacing of the points around it
    float lift; // What its weight lacks of the greatest
};

// How many points a Poisson cell holds.
int worley_poisson(uint key, uvecD cell, WorleyFrame frame, WorleyOptions o) {
    uint draw = key >> 4u;
    uint share = o.empty_share;
    int count = 0;
    while (share > 0u && draw >= share) {
        draw -= share;
        count++;
        share = share * uint(o.points) / uint(count);
    }
    if (PERIODIC) {
        // A small tile must not be empty.
        float cells = worley_product(vecD(frame.period));
        if (cells > 0.0 && cells < 64.0 && cell.x + worley_row_sum(cell) == 0u) {
            count = max(count, 1);
        }
    }
    return count;
}

// Where the point with this key lies in its cell, plus 12.
inline vecD worley_place(uint key, uvecD cell, WorleyFrame frame, WorleyOptions o) {
    inline uvecD bits = key * SPREADS;
    inline vecD place = worley_fraction(bits);
    if (o.placed) {
        vecD stray = place - 12.5;
        if (o.animated) {
            uint turned = uint(round_even(fract(o.phase) * 1048576.0)) << 12u;
            stray = 0.5 * worley_sine(12.5 - worley_fraction(bits + turned));
        }
        stray *= o.jitter;
        if (o.borders && o.close) {
            // A compiler may skip the rounding of the sum below, which would tilt a border between close points.
            stray = worley_snap(stray);
        }
        place = stray + 12.5;
    }
    if (o.hex) {
        uvecD slides = cell * frame.slide;
        place.x += float((0x40000u + worley_row_sum(slides)) & 0xFFFFFu) / 1048576.0 - 0.5;
    }
    return place;
}

inline float worley_minkowski(vecD size, float exponent) {
    float longest = max(worley_greatest(size), 1e-20);
    vecD terms = pow(max(size / longest, 1e-20), exponent);
    return longest * pow(max(worley_total(terms), 1.0), 1.0 / exponent);
}

// What points are sorted by: their distance, squared if it is Euclidean.
inline float worley_rank(vecD offset, WorleyOptions o) {
    vecD size = abs(offset);
    float rank = worley_square(offset);
    if (o.manhattan) {
        rank = worley_total(size);
    }
    if (o.chebyshev) {
        rank = worley_greatest(size);
    }
    if (o.minkowski) {
        rank = worley_minkowski(size, o.exponent);
    }
    return rank;
}

inline T worley_distance(T rank, WorleyOptions o) {
    return o.manhattan || o.chebyshev || o.minkowski ? rank : sqrt(rank);
}

inline float worley_rank_of(float radius, WorleyOptions o) {
    return o.manhattan || o.chebyshev || o.minkowski ? radius : radius * radius;
}
