// A block of samples that one thread searches for at once, hashing each cell only once.
struct WorleyTile {
    WorleyFound s$n; @*samples
};

WorleyTile worley_tile_nothing() {
    WorleyTile tile;
    tile.s$n = worley_nothing(); @*samples
    return tile;
}

WorleyTile worley_tile_consider(WorleyTile tile, WorleyPoint other, WorleyFrame frame, WorleyOptions o) {
    vecD gap = max(abs(other.offset) - frame.extent, vecD(0.0));
    if (frame.culling && $rank(gap) > frame.cutoff) {
        return tile;
    }
    WorleyPoint seen = other;
#each samples
    seen.offset = other.offset - vecD($place);
    tile.s$n = worley_consider(tile.s$n, seen, frame, o);
#end
    return tile;
}

float worley_tile_reach(WorleyTile tile, WorleyFrame frame, WorleyOptions o) {
    float reach = 0.0;
    reach = max(reach, worley_reach(tile.s$n, frame, o)); @*samples
    return reach;
}

// How far beyond the tile a point could matter: up each axis for side 1, and down for -1.
vecD worley_tile_span(WorleyTile tile, float side, WorleyFrame frame, WorleyOptions o) {
    float reach$n = worley_reach(tile.s$n, frame, o); @*samples
    vecD span = vecD(0.0);
    span.$axis = max(span.$axis, $distance($lane_reach) + side * frame.$lane); @*lanes
    return min(span - frame.extent, vecD(32.0));
}

// No point outside the cells from low to high is nearer than this to any sample.
float worley_tile_clearance(ivecD low, ivecD high, WorleyFrame frame) {
    vecD centre = frame.fraction - 0.5;
    vecD room = min(centre - vecD(low - 1), vecD(high + 1) - centre) - frame.spread;
    return max($least(room), 0.0);
}

#if sifted
// Takes in the cell of a window that comes n before its last.
WorleyTile worley_tile_take(WorleyTile tile, uint n, ivecD last, WorleyFrame frame, WorleyOptions o) {
    ivecD hop = last - ivecD(uvecD($digits));
    return worley_tile_visit(tile, $wrap(frame.cell + hop), hop, frame, o);
}

// Lists the cells of a window whose points could matter anywhere in the tile, and takes those in.
// Threads run in step, so a cell that one skipped would still take time: each runs down its own list.
WorleyTile worley_tile_sift(WorleyFrame frame, WorleyOptions o) {
    ivecD low = ivecD(floor(frame.fraction - 0.5 * float($window - 1)));
    ivecD high = low + ($window - 1);
    WorleyFound centre = worley_nothing();
    frame.ordinal = 1; @!crowded
#each window_cells
    ivecD hop$n = low + ivecD($place);
    float rank$n = worley_visit(worley_nothing(), $wrap(frame.cell + hop$n), hop$n, frame, o).ranks.x;
    centre.ranks = worley_keep(centre.ranks, rank$n);
#end
    // A distance changes no faster than the sample moves, so the centre's bounds every sample's.
    float diagonal = $distance($rank(frame.extent));
    float radius = 1.0001 * ($distance(worley_reach(centre, frame, o)) + diagonal);
    float bound = radius + diagonal;
    // A bit for each cell, from the sign of a difference.
    uint listed = 0u;
    listed = 2u * listed + (bitcast<u32>(rank$n - $rank_of(bound)) >> 31u); @*window_cells

    WorleyTile tile = worley_tile_nothing();
#each certain_cells
    frame.ordinal = $ordinal;
    tile = worley_tile_take(tile, firstLeadingBit(listed), high, frame, o);
    listed ^= 1u << firstLeadingBit(listed);
#end
    frame.ordinal = 0;
    while (listed != 0u) {
        tile = worley_tile_take(tile, firstLeadingBit(listed), high, frame, o);
        listed ^= 1u << firstLeadingBit(listed);
    }
    if (radius < worley_tile_clearance(low, high, frame)) {
        return tile;
    }
    return worley_tile_widen(tile, low, high, frame, o);
}
#end

struct WorleyTileCells {
    WorleyCells s$n; @*samples
};

// The pattern at the samples from origin + p on, `pitch` apart. It has no warp.
WorleyTileCells worley_tile(ivecD origin, vecD p, vecD pitch, WorleyOptions o) {
    vecD middle = vecD($middle);
    WorleyPosition at = worley_position(origin, p + pitch * middle);
    WorleyTileCells sums;
#if fractal
    float weight = worley_first_weight(o);
    for (int k = 0; k < o.octaves; k++) {
#else
    int k = 0;
#end
    WorleyFrame frame = worley_frame(at, o, k);
    vecD apart = pitch * frame.scale;
    vecD rest = frame.fraction - worley_snap(frame.fraction);
    frame.fraction = worley_snap(frame.fraction);
    frame.$lane = worley_snap(rest + $from_middle * apart).$axis; @*spaced_lanes
    frame.extent = abs(apart) * middle + 2e-6;
    frame.spread += frame.extent;
    WorleyTile tile = worley_tile_sift(frame, o); @sifted
    WorleyTile tile = worley_tile_search(worley_tile_nothing(), frame, o); @!sifted
#if borders
    frame.bordering = true;
    tile = worley_tile_search(tile, frame, o);
#end
#if fractal
    sums.s$n = worley_add(sums.s$n, worley_measure(tile.s$n, at, o), k, weight); @*samples
    weight *= o.gain;
    }
#else
    sums.s$n = worley_measure(tile.s$n, at, o); @*samples
#end
    return sums;
}
