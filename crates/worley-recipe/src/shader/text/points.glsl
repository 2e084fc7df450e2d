struct WorleyPoint {
    vecD offset; // From the sample
    ivecD hop; // From the sample's cell to its own
    int slot; // Which of its cell's points it is
    int order; // Its place in lattice order
    uint key; // Its id, before the last mixing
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
    if (!PLACED) {
        return worley_fraction(key * SPREADS);
    }
    uvecD bits = key * SPREADS;
    vecD stray = worley_fraction(bits) - 12.5;
    if (o.animated) {
        bits += uint(round_even(fract(o.phase) * 1048576.0)) << 12u;
        stray = 0.5 * worley_sine(worley_fraction(bits));
    }
    stray *= o.jitter;
    if (o.borders) {
        // A compiler may skip the rounding of the sum below, which would tilt a border between close points.
        stray = worley_snap(stray);
    }
    vecD place = stray + 12.5;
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

// What a search has found so far, in rising order.
struct WorleyFound {
    float rank[4]; // A point's distance, squared if it is Euclidean
    float border[4]; // A border's distance, doubled and squared
    WorleyPoint nearest;
};

inline WorleyFound worley_nothing() {
    WorleyFound nothing;
    each (n, 4) {
        nothing.rank[n] = 1e12;
    }
    each (n, 4) {
        nothing.border[n] = 1e12;
    }
    return nothing;
}

/// A place that is known to be empty needs no comparison.
inline WorleyFound worley_keep(WorleyFound found, float rank, int ordinal) {
    found.rank[3] = min(found.rank[3], max(found.rank[2], rank));
    found.rank[2] = min(found.rank[2], max(found.rank[1], rank));
    found.rank[1] = ordinal == 2 ? max(found.rank[0], rank) : min(found.rank[1], max(found.rank[0], rank));
    found.rank[0] = ordinal == 1 ? rank : min(found.rank[0], rank);
    return found;
}

inline WorleyFound worley_consider(WorleyFound found, WorleyPoint other, WorleyFrame frame, WorleyOptions o) {
    if (frame.bordering) {
        vecD across = other.offset - found.nearest.offset;
        float along = dot(other.offset + found.nearest.offset, across);
        float apart = dot(across, across);
        // The nearest point has no border with itself.
        float border = apart > 1e-11 ? along * along / apart : 1e12;
        each (n, 3) {
            found.border[3 - n] = min(found.border[3 - n], max(found.border[2 - n], border));
        }
        found.border[0] = min(found.border[0], border);
    } else {
        float rank = worley_rank(other.offset, o);
        // The last in lattice order wins a tie, whichever was seen first.
        if (rank < found.rank[0] || (rank == found.rank[0] && other.order > found.nearest.order)) {
            found.nearest = other;
        }
        found = worley_keep(found, rank, frame.ordinal);
    }
    return found;
}

// The greatest rank at which another point could still change the result.
inline float worley_reach(WorleyFound found, WorleyFrame frame, WorleyOptions o) {
    float reach = o.f4 ? found.rank[3] : o.f3 ? found.rank[2] : o.f2 ? found.rank[1] : found.rank[0];
    if (o.smoothed) {
        float blended = worley_distance(found.rank[0], o) + o.smoothness;
        reach = max(reach, min(found.rank[3], worley_rank_of(blended, o)));
    }
    if (frame.bordering) {
        // A point at distance r has its border at least (r - F1) / 2 away.
        float beyond = sqrt(found.border[0]);
        if (o.rounded) {
            beyond = min(sqrt(found.border[3]), beyond + 2.0 * o.smoothness);
        }
        float radius = sqrt(found.rank[0]) + beyond;
        reach = radius * radius;
    }
    return reach;
}

// No point beyond the adjacent cells is nearer than this.
inline float worley_assured(WorleyFound found, WorleyFrame frame) {
    return max(1.5 - worley_greatest(frame.spread), 0.0);
}
