// A smooth minimum of four sorted values. Those more than `span` above the first add nothing.
float worley_blend(vec4 sorted, float span) {
    vec4 t = min((sorted - sorted.x) / max(span, 1e-20), 1.0);
    vec3 levels = (1.0 + vec3(t.y, t.y + t.z, t.y + t.z + t.w)) / vec3(2.0, 3.0, 4.0);
    float level = min(min(levels.x, levels.y), levels.z);
    vec4 weights = max(level - t, 0.0);
    return max(sorted.x + span * (level - 0.5 - 0.5 * dot(weights, weights)), 0.0);
}

/// A look has vec3s and floats, as its recipe does, where the plain noise has vecDs and integers.
// Distances are in cells.
struct WorleyCells {
    float f1; // To the nearest point
    float f2; // To the second nearest point
    float f3; // To the third nearest point
    float f4; // To the fourth nearest point
    float f2_minus_f1; // Zero on the borders
    float f1_times_f2; // The product of the two least distances
    float edge; // To the nearest border
    float rounded; // To the border, with round corners
    float smoothed; // F1 without its creases
    float random[RANDOMS]; // The same throughout a cell, from 0 up to 1
    uint id; // Of the nearest point: it picks that point's random numbers
    Vector offset; // From the sample to the nearest point
    Vector position; // The nearest point, in tiles
    Cell cell; // The nearest point's lattice cell
    Slot slot; // Which of its cell's points that is
};

// A point's place in tiles.
inline vecD worley_in_tiles(WorleyPosition at, vecD offset, WorleyOptions o) {
    return (vecD(at.cell) + at.fraction + offset) / worley_across(o);
}

inline WorleyCells worley_measure(WorleyFound found, WorleyPosition at, WorleyOptions o) {
    WorleyCells cells;
    cells.f1 = worley_distance(found.rank[0], o);
    cells.f2 = worley_distance(found.rank[1], o);
    cells.f3 = worley_distance(found.rank[2], o);
    cells.f4 = worley_distance(found.rank[3], o);
    cells.f2_minus_f1 = worley_distance(found.rank[1], o) - worley_distance(found.rank[0], o);
    cells.f1_times_f2 = worley_distance(found.rank[0], o) * worley_distance(found.rank[1], o);
    cells.edge = 0.5 * sqrt(found.border[0]);
    cells.rounded = worley_blend(0.5 * sqrt(vec4(each n: found.border[n])), o.smoothness);
    cells.smoothed = worley_blend(worley_distance(vec4(each n: found.rank[n]), o), o.smoothness);
    cells.id = worley_mix(found.nearest.key);
    each (n, RANDOMS) {
        cells.random[n] = worley_random(cells.id, RANDOM[n]);
    }
    cells.offset = Vector(found.nearest.offset);
    if (LOOK) {
        cells.position = vec3(worley_in_tiles(at, found.nearest.offset, o));
        cells.cell = vec3(vecD(ivecD(worley_wrap(at.cell + found.nearest.hop, o.period))));
    } else {
        cells.cell = at.cell + found.nearest.hop;
    }
    cells.slot = Slot(found.nearest.slot);
    return cells;
}

// Adds octave k to the sum. The nearest point is that of the first.
WorleyCells worley_add(WorleyCells sum, WorleyCells octave, int k, float weight) {
    float kept = 1.0;
    if (k == 0) {
        sum = octave;
        kept = 0.0;
    }
    sum.f1 = kept * sum.f1 + weight * octave.f1;
    sum.f2 = kept * sum.f2 + weight * octave.f2;
    sum.f3 = kept * sum.f3 + weight * octave.f3;
    sum.f4 = kept * sum.f4 + weight * octave.f4;
    sum.f2_minus_f1 = kept * sum.f2_minus_f1 + weight * octave.f2_minus_f1;
    sum.f1_times_f2 = kept * sum.f1_times_f2 + weight * octave.f1_times_f2;
    sum.edge = kept * sum.edge + weight * octave.edge;
    sum.rounded = kept * sum.rounded + weight * octave.rounded;
    sum.smoothed = kept * sum.smoothed + weight * octave.smoothed;
    each (n, RANDOMS) {
        sum.random[n] = kept * sum.random[n] + weight * octave.random[n];
    }
    return sum;
}

inline WorleyCells worley_octave(WorleyPosition at, WorleyOptions o, int k) {
    WorleyFrame frame = worley_frame(at, o, k);
    WorleyFound found = worley_search(worley_nothing(), frame, o);
    if (o.borders) {
        frame.bordering = true;
        found = worley_search(found, frame, o);
    }
    return worley_measure(found, at, o);
}

// The pattern at origin + p, in cells. Far from zero, keep p small and put the rest in origin.
WorleyCells worley_cells_at(ivecD origin, vecD p, WorleyOptions o) {
    WorleyPosition at = worley_position(origin, SCALED ? worley_snap(p) : p);
    if (o.warp != 0.0) {
        WorleyOptions waves = o;
        waves.octaves = o.warp_octaves;
        waves.frequency = o.warp_frequency;
        waves.lacunarity = 2.0;
        waves.gain = 0.5;
        at = worley_position(at.cell, worley_snap(at.fraction + o.warp * worley_waves(at, waves)));
    }
    if (!FRACTAL) {
        return worley_octave(at, o, 0);
    }
    WorleyCells sum;
    float weight = worley_first_weight(o);
    for (int k = 0; k < o.octaves; k++) {
        sum = worley_add(sum, worley_octave(at, o, k), k, weight);
        weight *= o.gain;
    }
    return sum;
}

// The pattern at p, in cells.
WorleyCells worley_cells(vecD p) {
    return worley_cells_at(ivecD(0), p, worley_defaults());
}

// The pattern at p, in tiles.
WorleyCells worley_cells(vec3 p, WorleyOptions o) {
    return worley_cells_at(ivecD(0), vecD(p) * worley_across(o), o);
}
