/// `shader/tile.rs` supplies the names in capitals.

// A block of samples that one thread searches for at once, hashing each cell only once.
struct WorleyTile {
    WorleyFound s[SAMPLES];
};

WorleyTile worley_empty_tile() {
    WorleyTile tile;
    each (n, SAMPLES) {
        tile.s[n] = worley_nothing();
    }
    return tile;
}

WorleyTile worley_consider(WorleyTile tile, WorleyPoint other, WorleyFrame frame, WorleyOptions o) {
    vecD gap = max(abs(other.offset) - frame.extent, 0.0);
    if (frame.culling && worley_rank(gap, o) + other.lift > frame.cutoff) {
        return tile;
    }
    WorleyPoint seen = other;
    each (n, SAMPLES) {
        seen.offset = other.offset - vecD(each axis: frame.lane[SAMPLE_LANES[n][axis]]);
        tile.s[n] = worley_consider(tile.s[n], seen, frame, o);
    }
    return tile;
}

float worley_reach(WorleyTile tile, WorleyFrame frame, WorleyOptions o) {
    float reach = 0.0;
    each (n, SAMPLES) {
        reach = max(reach, worley_reach(tile.s[n], frame, o));
    }
    return reach;
}

inline bool worley_could_matter(WorleyTile tile, WorleyPoint other, WorleyFrame frame, WorleyOptions o) {
    return worley_rank(max(abs(other.offset) - frame.extent, 0.0), o) + other.lift <= worley_reach(tile, frame, o);
}

// How far beyond the tile a point could matter: up each axis for side 1, and down for -1.
vecD worley_span(WorleyTile tile, float side, WorleyFrame frame, WorleyOptions o) {
    float reach[SAMPLES];
    each (n, SAMPLES) {
        reach[n] = worley_reach(tile.s[n], frame, o);
    }
    vecD span = vecD(0.0);
    each (lane, LANES) {
        float most = reach[LANE_FIRST[lane]];
        each (n, SAMPLES) {
            if (n > LANE_FIRST[lane] && SAMPLE_LANES[n][LANE_AXIS[lane]] == lane) {
                most = max(most, reach[n]);
            }
        }
        float needed = worley_distance(most, o) + side * frame.lane[lane];
        span[LANE_AXIS[lane]] = max(span[LANE_AXIS[lane]], needed);
    }
    return min(span - frame.extent, 32.0);
}

// No point outside the cells from low to high is nearer than this to any sample.
float worley_clearance(ivecD low, ivecD high, WorleyFrame frame) {
    vecD centre = frame.fraction - 0.5;
    vecD room = min(centre - vecD(low - 1), vecD(high + 1) - centre) - frame.spread;
    return max(worley_least(room), 0.0);
}

inline float worley_assured(WorleyTile tile, WorleyFrame frame, WorleyOptions o) {
    return worley_clearance(o.first_hop, o.last_hop, frame);
}

// Takes in the cell of a window that comes n before its last.
WorleyTile worley_take(WorleyTile tile, uint n, ivecD last, WorleyFrame frame, WorleyOptions o) {
    ivecD hop = last - ivecD(uvecD(each axis: n / WINDOW_STRIDES[axis] % uint(WINDOW)));
    return worley_visit(tile, worley_distant(frame, hop), hop, frame, o, 0);
}

// Lists the cells of a window whose points could matter anywhere in the tile, and takes those in.
// Threads run in step, so a cell that one skipped would still take time: each runs down its own list.
WorleyTile worley_sift(WorleyFrame frame, WorleyOptions o) {
    ivecD low = ivecD(floor(frame.fraction - 0.5 * float(WINDOW - 1)));
    ivecD high = low + (WINDOW - 1);
    WorleyFound centre = worley_nothing();
    frame.ordinal = min(CERTAIN_CELLS, 1);
    float rank[WINDOW_CELLS];
    each (n, WINDOW_CELLS) {
        ivecD hop = low + WINDOW_PLACES[n];
        uvecD cell = worley_distant(frame, hop);
        rank[n] = worley_visit(worley_nothing(), cell, hop, frame, o, 0).rank[0];
        centre = worley_keep(centre, rank[n], 0);
    }
    // A distance changes no faster than the sample moves, so the centre's bounds every sample's.
    float diagonal = worley_distance(worley_rank(frame.extent, o), o);
    float radius = 1.0001 * (worley_distance(worley_reach(centre, frame, o), o) + diagonal);
    float bound = worley_rank_of(radius + diagonal, o);
    // A bit for each cell, from the sign of a difference.
    uint listed = 0u;
    each (n, WINDOW_CELLS) {
        listed = 2u * listed + (to_bits(rank[n] - bound) >> 31u);
    }

    WorleyTile tile = worley_empty_tile();
    each (n, CERTAIN_CELLS) {
        frame.ordinal = n + 1;
        tile = worley_take(tile, highest_bit(listed), high, frame, o);
        listed ^= 1u << highest_bit(listed);
    }
    frame.ordinal = 0;
    while (listed != 0u) {
        tile = worley_take(tile, highest_bit(listed), high, frame, o);
        listed ^= 1u << highest_bit(listed);
    }
    if (radius < worley_clearance(low, high, frame)) {
        return tile;
    }
    return worley_widen(tile, low, high, frame, o, 0);
}

struct WorleyTileCells {
    WorleyCells s[SAMPLES];
};

WorleyTile worley_tile_octave(WorleyFrame frame, vecD pitch, WorleyOptions o) {
    vecD apart = pitch * frame.scale;
    vecD rest = frame.fraction - worley_snap(frame.fraction);
    frame.fraction = worley_snap(frame.fraction);
    each (lane, LANES) {
        /// An axis's only lane is at zero, which lets a compiler drop it.
        frame.lane[lane] = MIDDLE[LANE_AXIS[lane]] == 0.0 ? 0.0
            : worley_snap(rest + LANE_FROM_MIDDLE[lane] * apart)[LANE_AXIS[lane]];
    }
    frame.extent = abs(apart) * MIDDLE + 2e-6;
    frame.spread += frame.extent;
    WorleyTile tile = BROAD ? worley_search(worley_empty_tile(), frame, o, 0) : worley_sift(frame, o);
    if (BROAD && o.borders) {
        frame.bordering = true;
        tile = worley_search(tile, frame, o, 0);
    }
    return tile;
}

// The pattern at the samples from origin + p on, `pitch` apart. It has no warp.
WorleyTileCells worley_tile(ivecD origin, vecD p, vecD pitch, WorleyOptions o) {
    WorleyPosition at = worley_position(origin, p + pitch * MIDDLE);
    WorleyTileCells sums;
    float weight = worley_first_weight(o);
    for (int k = 0; k < (FRACTAL ? o.octaves : 1); k++) {
        WorleyFrame frame = worley_cell_frame(at, o, k);
        WorleyTile tile = worley_tile_octave(frame, pitch, o);
        each (n, SAMPLES) {
            WorleyCells octave = worley_measure(tile.s[n], at, frame, o);
            sums.s[n] = FRACTAL ? worley_add(sums.s[n], octave, k, weight) : octave;
        }
        weight *= o.gain;
    }
    return sums;
}
