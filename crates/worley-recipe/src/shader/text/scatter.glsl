// One of a scatter's points.
struct WorleySpot {
    float value;
    uint id;
    vec3 offset; // From the sample, in cells
    vec3 position; // In tiles
};

// A walk over the points within reach of a sample, in lattice order.
struct WorleyScatter {
    WorleyPosition at;
    WorleyFrame frame;
    float limit; // The reach, squared
    ivecD first; // The box of cells to walk over, from the sample's
    ivecD last;
    ivecD hop; // The cell to go on with
    int slot; // The point in it to go on with
    bool found; // Whether `spot` is a point that the walk has just come to
    WorleySpot spot;
};

WorleySpot worley_no_spot(vec3 p) {
    WorleySpot spot;
    spot.value = NO_TOP;
    spot.id = 0u;
    spot.offset = vec3(0.0);
    spot.position = vec3(vecD(p));
    return spot;
}

WorleyScatter worley_scatter(vec3 p, float reach, WorleyOptions o) {
    o.corner = worley_tile_corner(p, o);
    WorleyScatter walk;
    walk.at = worley_position(ivecD(0), worley_snap(vecD(p) * worley_across(o)));
    walk.frame = worley_frame(walk.at, o, 0);
    walk.limit = reach * reach;
    vecD centre = walk.frame.fraction - 0.5;
    vecD radius = reach + walk.frame.spread + 1e-4;
    // No reach needs more cells than these, and the walk must end even for NaN.
    walk.first = max(ivecD(ceil(centre - radius)), -5);
    walk.last = min(ivecD(floor(centre + radius)), 5);
    walk.hop = walk.first;
    walk.slot = 0;
    return walk;
}

inline bool worley_could_matter(WorleyScatter walk, WorleyPoint other, WorleyFrame frame, WorleyOptions o) {
    return !walk.found && other.slot >= walk.slot && worley_square(other.offset) < walk.limit;
}

inline WorleyScatter worley_consider(WorleyScatter walk, WorleyPoint other, WorleyFrame frame, WorleyOptions o) {
    if (worley_could_matter(walk, other, frame, o)) {
        walk.found = true;
        walk.slot = other.slot + 1;
        walk.spot.id = worley_mix(other.key);
        walk.spot.offset = vec3(other.offset);
        walk.spot.position = vec3(worley_in_tiles(walk.at, other.offset, o));
    }
    return walk;
}

// Goes on to the next point in reach. Threads then evaluate it together, whichever cell each is in.
WorleyScatter worley_advance(WorleyScatter walk, WorleyOptions o) {
    walk.found = false;
    while (!walk.found && walk.hop[D - 1] <= walk.last[D - 1]) {
        uvecD cell = worley_distant(walk.frame, walk.hop);
        walk = worley_visit(walk, cell, walk.hop, walk.frame, o, 0);
        if (!walk.found || (walk.slot == o.points && !o.poisson && !o.spaced)) {
            walk.hop = worley_after(walk.hop, walk.first, walk.last);
            walk.slot = 0;
        }
    }
    return walk;
}
