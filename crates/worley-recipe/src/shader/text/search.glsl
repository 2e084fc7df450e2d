/// `T` is what the search keeps: a WorleyFound for one sample, a WorleyTile for several, or a
/// WorleyScatter. Each has a `worley_consider` of its own.

// Takes in the points of the cell that is `hop` away from the sample's.
T worley_visit(T found, uvecD cell, ivecD hop, WorleyFrame frame, WorleyOptions o, const int density) {
    uvecD hashes = worley_hash(cell, frame.salt);
    uint key = worley_product(hashes);
    inline uint id = key + (hashes.x >> 1u);
    if (density > 0) {
        return worley_descend(found, key, id, cell, hop, frame, o, density);
    }
    int count = o.spaced ? int(LAST_PART) + 1 : o.points;
    if (o.poisson) {
        count = worley_poisson(key, cell, frame, o);
        key = worley_next(key);
    }
    for (int slot = 0; slot < count; slot++) {
        key = o.spaced ? worley_slot_key(id, uint(slot)) : key;
        // The point and the sample are both measured from that cell, plus 12.
        vecD offset = (o.spaced ? worley_spaced_place(key, slot) : worley_place(key, cell, frame, o))
            - (frame.fraction + vecD(12 - hop));
        WorleyPoint other;
        other.offset = offset;
        other.hop = hop;
        other.slot = slot;
        other.order = worley_lattice_order(hop, 32, 64) + slot;
        other.key = id + uint(slot) * GOLDEN;
        other.area = worley_usual_area(o);
        other.lift = o.varied ? worley_lift(key, other.area, frame, o) : 0.0;
        if (!o.spaced || (worley_could_matter(found, other, frame, o) && worley_is_point(hop, slot, frame))) {
            found = worley_consider(found, other, frame, o);
        }
        key = worley_next(key);
    }
    return found;
}

inline float worley_radius(float reach, WorleyOptions o) {
    return min(worley_distance(reach, o), 32.0);
}

// Widens a search of the cells from low to high for as long as a point beyond them could matter.
// That is seldom, but it is what makes the result exact.
inline T worley_widen(T found, ivecD low, ivecD high, WorleyFrame frame, WorleyOptions o, const int density) {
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
                found = worley_visit(found, worley_distant(frame, next), next, frame, o, density);
            }
            next = worley_after(next, first, last);
        }
    }
    return found;
}

// The cells around the sample nearly always hold the answer.
inline T worley_search(T found, WorleyFrame frame, WorleyOptions o, const int density) {
    /// A window four cells wide leans to the side that the sample is on.
    inline ivecD shift = o.first_hop.x < -1 ? ivecD(step(0.5, frame.fraction)) : ivecD(0);
    box (place, o.first_hop, o.last_hop) {
        ivecD hop = place + shift;
        inline uvecD cell = o.first_hop.x < -1 ? worley_distant(frame, hop) : worley_adjacent(frame, hop);
        found = worley_visit(found, cell, hop, frame, o, density);
    }
    if (worley_reach(found, frame, o) >= worley_rank_of(worley_assured(found, frame, o), o)) {
        found = worley_widen(found, shift + o.first_hop, shift + o.last_hop, frame, o, density);
    }
    return found;
}
