/// The layout `spaced`. The CPU thins a whole region's candidates at once. A shader can keep nothing
/// from sample to sample, so it asks of each candidate that would matter whether it is a point.

// A candidate for a point. Each half of a cell, along every axis, is a stratum with one in it.
struct WorleyDart {
    uvecD stratum; // From the sample's cell, plus 128
    uvecD place; // In 2048ths of a cell, from stratum 0
    uint priority;
    ivecD next; // From its stratum to that of the next rival to look at
};

// Where the candidate with this key lies in its cell, plus 12.
inline vecD worley_spaced_place(uint key, int slot) {
    return 12.0 + vecD(1024u * worley_unpack(uint(slot)) + ((key * SPREADS) >> 22u)) / 2048.0;
}

WorleyDart worley_dart(uvecD stratum, WorleyFrame frame) {
    uvecD cell = worley_distant(frame, ivecD(stratum >> 1u) - 64);
    uvecD hashes = worley_hash(cell, frame.salt);
    uint key = worley_slot_key(worley_product(hashes) + (hashes.x >> 1u), worley_pack(stratum & 1u));
    uvecD tags = ((2u * cell + (stratum & 1u)) & 3u) * AXIS_BITS * AXIS_BITS;
    WorleyDart dart;
    dart.stratum = stratum;
    dart.place = 1024u * stratum + ((key * SPREADS) >> 22u);
    dart.priority = (((key * PRIORITY_SPREAD) >> 8u) << 6u) + tags.x + worley_row_sum(tags);
    dart.next = ivecD(-2);
    return dart;
}

// A candidate survives a round unless a rival within a cell, of higher priority, survived the one before.
// The rivals in question are kept on a stack: in nested loops, threads would wait for each other at every level.
bool worley_is_point(ivecD hop, int slot, WorleyFrame frame) {
    WorleyDart stack[ROUNDS];
    stack[0] = worley_dart(uvecD(2 * hop + 128) + worley_unpack(uint(slot)), frame);
    each (n, ROUNDS - 1) {
        stack[n + 1] = stack[0];
    }
    int depth = 0;
    while (depth >= 0) {
        ivecD next = stack[0].next;
        stack[0].next = worley_after(next, ivecD(-2), ivecD(2));
        WorleyDart rival = worley_dart(stack[0].stratum + uvecD(next), frame);
        vecD apart = vecD(ivecD(rival.place - stack[0].place));
        bool is_higher = rival.priority + uint(worley_lattice_order(next, 1, 8) > 0) > stack[0].priority;
        if (next[D - 1] > 2) {
            // It has no rival left, so it survives, and the one below it does not.
            stack[0] = stack[ROUNDS - 1];
            depth -= 2;
        } else {
            if (is_higher && dot(apart, apart) < 4194304.0) {
                if (depth == ROUNDS - 1) {
                    // In the first round, every rival counts.
                    each (n, ROUNDS - 1) {
                        stack[n] = stack[n + 1];
                    }
                    depth -= 1;
                } else {
                    each (n, ROUNDS - 1) {
                        stack[ROUNDS - 1 - n] = stack[ROUNDS - 2 - n];
                    }
                    stack[0] = rival;
                    depth += 1;
                }
            }
        }
    }
    return depth == -2;
}
