// A block of samples that one thread searches for at once, hashing each cell only once.
struct WorleyTile {
    WorleyFound s$n; @*samples
};

WorleyTile worley_tile_consider(WorleyTile tile, WorleyPoint other, WorleyFrame frame, WorleyOptions o) {
    vecD gap = max(abs(other.offset) - frame.extent, vecD(0.0));
    if (frame.culling && $rank(gap) > frame.cutoff) {
        return tile;
    }
    WorleyPoint seen = other;
#each samples
    seen.offset = other.offset - vecD($lanes);
    tile.s$n = worley_consider(tile.s$n, seen, frame, o);
#end
    return tile;
}

float worley_tile_reach(WorleyTile tile, WorleyFrame frame, WorleyOptions o) {
    float reach = 0.0;
    reach = max(reach, worley_reach(tile.s$n, frame, o)); @*samples
    return reach;
}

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
    vecD centre = worley_snap(frame.fraction);
    frame.$lane = worley_snap(frame.fraction + $from_middle * apart).$axis - centre.$axis; @*lanes
    frame.fraction = centre;
    frame.extent = abs(apart) * middle + 2e-6;
#if cull
    // A distance changes no faster than the sample moves, so the centre's bounds every sample's.
    float needed = worley_reach(worley_adjacent(worley_nothing(), frame, o), frame, o);
    float diagonal = $rank(frame.extent);
    float radius = $distance(needed) + $distance(diagonal) + 1e-5;
    frame.cutoff = $rank_of(radius);
#if listed
    float bound = radius + $distance(diagonal);
    frame.listed = 0u;
    for (int $axis = -1; $axis <= 1; $axis++) { @*axes
        ivecD hop = ivecD($hop);
        WorleyFound alone = worley_visit(worley_nothing(), $wrap_near(frame.cell + hop), hop, frame, o);
        frame.listed |= choose(alone.ranks.x <= $rank_of(bound), 1u << uint($hop_number), 0u);
    } @*axes
#else
    frame.culling = true;
#end
#end
    frame.spread += frame.extent;
    WorleyTile tile;
    tile.s$n = worley_nothing(); @*samples
    tile = worley_tile_search(tile, frame, o);
#if borders
    frame.bordering = true;
    frame.culling = false;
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
