struct WorleyPoint {
    vecD offset; // From the sample
    ivecD hop; // From the sample's cell to its own @owner
    int slot; // Which of its cell's points it is @owner @crowded
    int order; // Its place in lattice order @owner
    uint key; // Its id, before the last mixing @owner
};

// How many points a Poisson cell holds.
int worley_count(uint key, uvecD cell, WorleyFrame frame, WorleyOptions o) {
    uint draw = key >> 4u;
    uint share = o.empty_share;
    int count = 0;
    while (share > 0u && draw >= share) {
        draw -= share;
        count++;
        share = share * uint(o.points) / uint(count);
    }
#if period
    // A small tile must not be empty.
    vecD sides = vecD(frame.period);
    float cells = $product(sides);
    if (cells > 0.0 && cells < 64.0 && ($either(cell)) == 0u) {
        count = max(count, 1);
    }
#end
    return count;
}

// Where the point with this key lies in its cell, plus 12.
vecD worley_place(uint key, uvecD cell, WorleyFrame frame, WorleyOptions o) {
    uvecD bits = key * uvecD($spreads);
#when animated
    bits += uint(roundEven(fract(o.phase) * 1048576.0)) << 12u;
#end
#if placed
    vecD stray = worley_fraction(bits) - 12.5;
    stray = 0.5 * worley_sine(worley_fraction(bits)); @?animated
    stray *= o.jitter; @jitter
#when borders
    // A compiler may skip the rounding of the sum below, which would tilt a border between close points.
    stray = worley_snap(stray);
#end
    vecD place = stray + 12.5;
#when hex
    uvecD slides = cell * frame.slide;
    place.x += float((0x40000u + $row_sum(slides)) & 0xFFFFFu) / 1048576.0 - 0.5;
#end
    return place;
#else
    return worley_fraction(bits);
#end
}

// The squared length, summed in the CPU's order so that ties round alike.
float worley_square(vecD v) {
    return $squares(v);
}

// What points are sorted by: their distance, squared if it is Euclidean.
float worley_rank(vecD offset, WorleyOptions o) {
    vecD size = abs(offset);
    float rank = worley_square(size); @euclidean
    float rank = 0.0; @!euclidean
    rank = $sum(size); @?manhattan
    rank = $greatest(size); @?chebyshev
#when minkowski
    float longest = max($greatest(size), 1e-20);
    vecD terms = pow(max(size / longest, vecD(1e-20)), vecD(o.exponent));
    rank = longest * pow(max($sum(terms), 1.0), 1.0 / o.exponent);
#end
    return rank;
}

// The four least of five numbers, in order.
vec4 worley_keep(vec4 least, float value) {
    vec3 rest = min(least.yzw, max(least.xyz, vec3(value)));
    return vec4(min(least.x, value), rest);
}

struct WorleyFound {
    vec4 ranks; // Of the four nearest points so far
    vec4 borders; // The four least distances to a border, doubled and squared @borders
    WorleyPoint nearest; @owner
};

WorleyFound worley_nothing() {
    WorleyFound found;
    found.ranks = vec4(1e12);
    found.borders = vec4(1e12); @borders
    return found;
}

WorleyFound worley_consider(WorleyFound found, WorleyPoint other, WorleyFrame frame, WorleyOptions o) {
#if borders
    if (frame.bordering) {
        vecD across = other.offset - found.nearest.offset;
        float along = dot(other.offset + found.nearest.offset, across);
        float apart = dot(across, across);
        // The nearest point has no border with itself.
        found.borders = worley_keep(found.borders, choose(apart > 1e-11, along * along / apart, 1e12));
        return found;
    }
#end
    float rank = $rank(other.offset);
#if owner
    // The last in lattice order wins a tie, whichever was seen first.
    if (rank < found.ranks.x || (rank == found.ranks.x && other.order > found.nearest.order)) {
        found.nearest = other;
    }
#end
#if sifted
    // A place that is known to be empty needs no comparison.
    vec4 kept = worley_keep(found.ranks, rank);
    kept.x = choose(frame.ordinal == 1, rank, kept.x);
    kept.y = choose(frame.ordinal == 2, max(found.ranks.x, rank), kept.y);
    found.ranks = kept;
#else
    found.ranks = worley_keep(found.ranks, rank);
#end
    return found;
}

// The greatest rank at which another point could still change the result.
float worley_reach(WorleyFound found, WorleyFrame frame, WorleyOptions o) {
#if borders
    if (frame.bordering) {
        // A point at distance r has its border at least (r - F1) / 2 away.
        vec4 doubled = sqrt(found.borders);
        float beyond = doubled.x;
        beyond = min(doubled.w, doubled.x + 2.0 * o.smoothness); @?round
        float radius = sqrt(found.ranks.x) + beyond;
        return radius * radius;
    }
#end
#if deep
    float reach = found.ranks.$depth;
    reach = found.ranks.y; @?f2
    reach = found.ranks.z; @?f3
    reach = found.ranks.w; @?f4
#when smooth
    float blended = $distance(found.ranks.x) + o.smoothness;
    reach = max(reach, min(found.ranks.w, $rank_of(blended)));
#end
    return reach;
#else
    return found.ranks.$depth;
#end
}
