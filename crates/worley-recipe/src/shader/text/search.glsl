/// `T` is what the search keeps: a WorleyFound for one sample, a WorleyTile for several, or a
/// WorleyScatter. Each has a `worley_consider` of its own.

// Takes in the points of the cell that is `hop` away from the sample's.
T worley_visit(T found, uvecD cell, ivecD hop, WorleyFrame frame, WorleyOptions o) {
    uvecD hashes = worley_hash(cell, frame.salt);
    uint key = worley_product(hashes);
    inline uint id = key + (hashes.x >> 1u);
    int count = o.points;
    if (o.poisson) {
        count = worley_poisson(key, cell, frame, o);
        key = worley_next(key);
    }
    for (int slot = 0; slot < count; slot++) {
        // The point and the sample are both measured from that cell, plus 12.
        vecD offset = worley_place(key, cell, frame, o) - (frame.fraction + vecD(12 - hop));
        WorleyPoint other;
        other.offset = offset;
        other.hop = hop;
        other.slot = slot;
        other.order = worley_lattice_order(hop) + slot;
        other.key = id + uint(slot) * GOLDEN;
        found = worley_consider(found, other, frame, o);
        key = worley_next(key);
    }
    return found;
}

inline float worley_radius(float reach, WorleyOptions o) {
    return min(worley_distance(reach, o), 32.0);
}

// Widens a search of the cells from low to high for as long as a point beyond them could matter.
// That is seldom, but it is what makes the result exact.
inline T worley_widen(T found, ivecD low, ivecD high, WorleyFrame frame, WorleyOptions o) {
    vecD centre = frame.fraction - 0.5;
    /// A point that only ties with the nearest matters too.
    vecD spread = frame.spread + 1e-4;
    for (int layer = 0; layer < 256; layer++) {
        float reach = worley_reach(found, frame, o);
        // How far the search falls short, on each side.
        vecD below = (BROAD ? worley_span(found, -1.0, frame, o) : worley_radius(reach, o))
            - (centre - vecD(low - 1));
        vecD above = (BROAD ? worley_span(found, 1.0, frame, o) : worley_radius(reach, o))
            - (vecD(high + 1) - centre);
        vecD lack = max(below, above) + spread;
        if (worley_greatest(lack) <= 0.0) {
            break;
        }

        // The side that lacks most gets another layer of cells.
        ivecD axis = worley_peak(lack);
        ivecD side = low - 1 + (high - low + 2) * ivecD(step(below, above));
        ivecD first = low + axis * (side - low);
        ivecD last = high + axis * (side - high);
        low = min(low, first);
        high = max(high, last);
        frame.culling = true;
        frame.cutoff = reach;

        // A single loop keeps the threads in step, whichever side each is on.
        ivecD next = first;
        while (next[D - 1] <= last[D - 1]) {
            vecD gap = max(abs(vecD(next) - centre) - spread, 0.0);
            if (worley_rank(gap, o) <= reach) {
                found = worley_visit(found, worley_wrap(frame.cell + next, frame.period), next, frame, o);
            }
            next = worley_after(next, first, last);
        }
    }
    return found;
}

// The sample's cell and those that touch it nearly always hold the answer.
inline T worley_search(T found, WorleyFrame frame, WorleyOptions o) {
    box (hop, ivecD(-1), ivecD(1)) {
        found = worley_visit(found, worley_wrap_near(frame.cell + hop, frame.period), hop, frame, o);
    }
    if (worley_reach(found, frame, o) >= worley_rank_of(worley_assured(found, frame), o)) {
        found = worley_widen(found, ivecD(-1), ivecD(1), frame, o);
    }
    return found;
}
