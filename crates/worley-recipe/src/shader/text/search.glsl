// Takes in the points of the cell that is `hop` away from the sample's.
$Found $visit($Found found, uvecD cell, ivecD hop, WorleyFrame frame, WorleyOptions o) {
    uvecD hashes = worley_hash(cell, frame.salt);
    uint key = $product(hashes);
    vecD here = frame.fraction + vecD(12 - hop); // The sample in that cell, plus 12
    WorleyPoint other;
    other.hop = hop; @owner
    other.order = $order(hop); @owner
    other.key = key + (hashes.x >> 1u); @owner
#if crowded
    int count = o.points;
#when poisson
    count = worley_count(key, cell, frame, o);
    key = worley_next(key);
#end
    for (int slot = 0; slot < count; slot++) {
        other.offset = worley_place(key, cell, frame, o) - here;
        other.slot = slot; @owner
        found = $consider(found, other, frame, o);
        other.order++; @owner
        other.key += $golden; @owner
        key = worley_next(key);
    }
    return found;
#else
    other.offset = worley_place(key, cell, frame, o) - here;
    return $consider(found, other, frame, o);
#end
}

// Takes in the sample's cell and those that touch it.
$Found $adjacent($Found found, WorleyFrame frame, WorleyOptions o) {
    for (int $axis = -1; $axis <= 1; $axis++) { @*axes
        ivecD hop = ivecD($hop);
        found = $visit(found, $wrap_near(frame.cell + hop), hop, frame, o);
    } @*axes
    return found;
}

// Widens a search of the cells from low to high for as long as a point beyond them could matter.
// That is seldom, but it is what makes the result exact.
$Found $widen($Found found, ivecD low, ivecD high, WorleyFrame frame, WorleyOptions o) {
    vecD centre = frame.fraction - 0.5;
    frame.spread += 1e-4; // A point that only ties with the nearest matters too
    for (int layer = 0; layer < 256; layer++) {
        float reach = $reach(found, frame, o);
#if broad
        vecD below = worley_tile_span(found, -1.0, frame, o) - (centre - vecD(low - 1));
        vecD above = worley_tile_span(found, 1.0, frame, o) - (vecD(high + 1) - centre);
#else
        float radius = min($distance(reach), 32.0);
        vecD below = radius - (centre - vecD(low - 1));
        vecD above = radius - (vecD(high + 1) - centre);
#end
        // How far the search falls short, along each axis.
        vecD lack = max(below, above) + frame.spread;
        if ($greatest(lack) <= 0.0) {
            break;
        }

        // The side that lacks most gets another layer of cells.
        ivecD first = low;
        ivecD last = high;
        float most = 0.0;
#each axes
        if (lack.$axis > most) {
            most = lack.$axis;
            first = low;
            last = high;
            first.$axis = choose(above.$axis > below.$axis, high.$axis + 1, low.$axis - 1);
            last.$axis = first.$axis;
        }
#end
        low = min(low, first);
        high = max(high, last);
        frame.culling = true; @tile
        frame.cutoff = reach; @tile

        // A single loop keeps the threads in step, whichever side each is on.
        ivecD hop = first;
        while (hop.$last_axis <= last.$last_axis) {
            vecD gap = max(abs(vecD(hop) - centre) - frame.spread, vecD(0.0));
            if ($rank(gap) <= reach) {
                found = $visit(found, $wrap(frame.cell + hop), hop, frame, o);
            }
            hop.x++;
#each carries
            if (hop.$axis > last.$axis) {
                hop.$axis = first.$axis;
                hop.$next++;
            }
#end
        }
    }
    return found;
}

// The adjacent cells nearly always hold the answer.
$Found $search($Found found, WorleyFrame frame, WorleyOptions o) {
    found = $adjacent(found, frame, o);
#if tile
    float assured = worley_tile_clearance(ivecD(-1), ivecD(1), frame);
#else
    float assured = max(1.5 - $greatest(frame.spread), 0.0);
#end
    if ($reach(found, frame, o) >= $rank_of(assured)) {
        found = $widen(found, ivecD(-1), ivecD(1), frame, o);
    }
    return found;
}
