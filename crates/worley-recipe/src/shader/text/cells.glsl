// A smooth minimum of four sorted values. Those more than `width` above the first add nothing.
float worley_blend(vec4 sorted, float width) {
    vec4 t = min((sorted - sorted.x) / max(width, 1e-20), vec4(1.0));
    vec3 levels = (1.0 + vec3(t.y, t.y + t.z, t.y + t.z + t.w)) / vec3(2.0, 3.0, 4.0);
    float level = min(min(levels.x, levels.y), levels.z);
    vec4 weights = max(level - t, vec4(0.0));
    return max(sorted.x + width * (level - 0.5 - 0.5 * dot(weights, weights)), 0.0);
}

// Distances are in cells.
struct WorleyCells {
    float $member; // $help @*values
#if owner
    uint id; // Of the nearest point: pass it to worley_random
    $Vector offset; // From the sample to that point
#if look
    vec3 position; // That point, in tiles
    vec3 cell; // Its lattice cell, within the tile
    float slot; // Which of its cell's points it is
#else
    ivecD cell; // Its lattice cell
    int slot; // Which of its cell's points it is
#end
#end
};

// The values of one octave.
WorleyCells worley_measure(WorleyFound found, WorleyPosition at, WorleyOptions o) {
    vec4 f = $distance(found.ranks); @distances
    vec4 e = 0.5 * sqrt(found.borders); @borders
    WorleyCells cells;
#if owner
    cells.id = worley_mix(found.nearest.key);
    cells.offset = $lift(found.nearest.offset);
#if look
    cells.position = $lift((vecD(at.cell) + at.fraction + found.nearest.offset) / vecD(o.period));
    cells.cell = $lift(vecD(worley_wrap(at.cell + found.nearest.hop, o.period)));
    cells.slot = float(found.nearest.slot); @crowded
    cells.slot = 0.0; @!crowded
#else
    cells.cell = at.cell + found.nearest.hop;
    cells.slot = found.nearest.slot; @crowded
    cells.slot = 0; @!crowded
#end
#end
    cells.$member = $formula; @*values
    return cells;
}

// Adds octave k to the sum. The nearest point is that of the first.
WorleyCells worley_add(WorleyCells sum, WorleyCells octave, int k, float weight) {
    if (k == 0) {
        sum = octave;
        sum.$member = 0.0; @*values
    }
    sum.$member += weight * octave.$member; @*values
    return sum;
}

WorleyCells worley_octave(WorleyPosition at, WorleyOptions o, int k) {
    WorleyFrame frame = worley_frame(at, o, k);
    WorleyFound found = worley_search(worley_nothing(), frame, o);
#when borders
    frame.bordering = true;
    found = worley_search(found, frame, o);
#end
    return worley_measure(found, at, o);
}

// The pattern at origin + p, in cells. Far from zero, keep p small and put the rest in origin.
WorleyCells worley_cells_at(ivecD origin, vecD p, WorleyOptions o) {
    WorleyPosition at = worley_position(origin, worley_snap(p)); @scaled
    WorleyPosition at = worley_position(origin, p); @!scaled
#if warp
    if (o.warp != 0.0) {
        WorleyOptions waves = o;
        waves.octaves = o.warp_octaves;
        waves.frequency = o.warp_frequency; @!table
        waves.lacunarity = 2.0; @!table
        waves.gain = 0.5;
        at = worley_position(at.cell, worley_snap(at.fraction + o.warp * worley_waves(at, waves)));
    }
#end
#if fractal
    WorleyCells sum;
    float weight = worley_first_weight(o);
    for (int k = 0; k < o.octaves; k++) {
        sum = worley_add(sum, worley_octave(at, o, k), k, weight);
        weight *= o.gain;
    }
    return sum;
#else
    return worley_octave(at, o, 0);
#end
}

#if look
WorleyCells worley_cells(vec3 p, WorleyOptions o) {
    return worley_cells_at(ivecD(0), $lower(p) * vecD(o.period), o);
}
#else
// The pattern at p, in cells.
WorleyCells worley_cells(vecD p) {
    return worley_cells_at(ivecD(0), p, worley_defaults());
}
#end
