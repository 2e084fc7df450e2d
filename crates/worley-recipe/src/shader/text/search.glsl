// Takes in the points of the cell that is `hop` away from the sample's.
$Found $visit($Found found, uvecD cell, ivecD hop, WorleyFrame frame, WorleyOptions o) {
    uvecD hashes = worley_hash(cell, frame.salt);
    uint key = $product(hashes);
    vecD corner = vecD(hop) - (frame.fraction + 8.0);
    WorleyPoint other;
    other.hop = hop; @owner
    other.key = key + (hashes.x >> 1u); @owner
#if crowded
    int count = o.points;
#when poisson
    count = worley_count(key, cell, frame, o);
    key = worley_next(key);
#end
    for (int slot = 0; slot < count; slot++) {
        other.offset = corner + worley_place(key, cell, frame, o);
        other.slot = slot; @owner
        found = $consider(found, other, frame, o);
        other.key += $golden; @owner
        key = worley_next(key);
    }
    return found;
#else
    other.offset = corner + worley_place(key, cell, frame, o);
    return $consider(found, other, frame, o);
#end
}

// Takes in the sample's cell and those that touch it.
$Found $adjacent($Found found, WorleyFrame frame, WorleyOptions o) {
#if by_list
    // Threads run in step, so a cell that one skips still takes time. Each runs down its own list.
    uint left = frame.listed;
    while (left != 0u) {
        uint n = firstTrailingBit(left);
        left = left & (left - 1u);
        ivecD hop = ivecD(uvecD($numbered_hop)) - 1;
        found = $visit(found, $wrap_near(frame.cell + hop), hop, frame, o);
    }
#else
    for (int $axis = -1; $axis <= 1; $axis++) { @*axes
        ivecD hop = ivecD($hop);
        found = $visit(found, $wrap_near(frame.cell + hop), hop, frame, o);
    } @*axes
#end
    return found;
}

// Searches the adjacent cells, and then on outwards for as long as a point there could matter.
// That is seldom, but it is what makes the result exact.
$Found $search($Found found, WorleyFrame frame, WorleyOptions o) {
    found = $adjacent(found, frame, o);
    float reach = $reach(found, frame, o);
    float assured = max(1.5 - $greatest(frame.spread), 0.0);
    if (reach < $rank_of(assured)) {
        return found;
    }

    vecD centre = frame.fraction - 0.5;
    vecD lead = abs(centre) + frame.spread;
    for (int ring = 2; ring <= 32; ring++) {
        float clearance = max(float(ring) - $greatest(lead), 0.0);
        if ($rank_of(clearance) > reach) {
            break;
        }
        frame.culling = true; @tile
        frame.cutoff = reach; @tile
        for (int $axis = -ring; $axis <= ring; $axis++) { @*rows
            vecD gap = max(abs(vecD(ivecD($row_hop)) - centre) - frame.spread, vecD(0.0));
            gap.x = 0.0;
            if ($rank(gap) > reach) {
                continue;
            }
            // Only the ends of an inner row are on the ring.
            int stride = choose($row_ring == ring, 1, 2 * ring);
            for (int x = -ring; x <= ring; x += stride) {
                gap.x = max(abs(float(x) - centre.x) - frame.spread.x, 0.0);
                if ($rank(gap) <= reach) {
                    ivecD hop = ivecD($hop);
                    found = $visit(found, $wrap(frame.cell + hop), hop, frame, o);
                }
            }
        } @*rows
        reach = $reach(found, frame, o);
    }
    return found;
}
