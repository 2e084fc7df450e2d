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
    float size; // About the width of the nearest point's cell
    uint second; // The id of the second nearest point
    Vector second_offset; // From the sample to that point
    Vector second_position; // That point, in tiles
    uint neighbor; // The id of the point across the nearest border
    Vector neighbor_offset; // From the sample to that point
    Vector neighbor_position; // That point, in tiles
    uint crack; // An id for the nearest border, the same from both sides
    vecD f1_slope; // Its gradient, by the position in cells
    vecD f2_slope; // Its gradient, by the position in cells
    vecD f3_slope; // Its gradient, by the position in cells
    vecD f4_slope; // Its gradient, by the position in cells
    vecD f2_minus_f1_slope; // Its gradient, by the position in cells
    vecD f1_times_f2_slope; // Its gradient, by the position in cells
    vecD edge_slope; // Its gradient, by the position in cells
    vecD rounded_slope; // Its gradient, by the position in cells
    vecD smoothed_slope; // Its gradient, by the position in cells
    vecD offset_slope[D]; // The gradient of any offset along that axis
};

// A point's place in tiles.
inline vecD worley_in_tiles(WorleyPosition at, vecD offset, WorleyOptions o) {
    return (vecD(at.cell) + at.fraction + offset) / worley_across(o);
}

inline WorleyCells worley_measure(WorleyFound found, WorleyPosition at, WorleyFrame frame, WorleyOptions o) {
    inline float away[4];
    vecD slope[4];
    vecD inward[4];
    each (n, 4) {
        away[n] = worley_nth(found, n, frame, o);
        slope[n] = worley_unbend(worley_point_slope(found.offset[n], away[n], frame, o), frame, o);
        inward[n] = worley_unbend(worley_border_slope(found.beside[n] - found.nearest.offset, frame, o), frame, o);
    }
    inline vec4 distances = vec4(each n: away[n]);
    inline vec4 borders = 0.5 * sqrt(vec4(each n: found.border[n]));
    inline float zoom = o.projected ? frame.zoom : 1.0;
    WorleyCells cells;
    cells.f1 = away[0];
    cells.f2 = away[1];
    cells.f3 = away[2];
    cells.f4 = away[3];
    cells.f2_minus_f1 = away[1] - away[0];
    cells.f1_times_f2 = away[0] * away[1];
    cells.edge = 0.5 * sqrt(found.border[0]) / zoom;
    cells.rounded = worley_blend(borders, worley_rounding(found, o)) / zoom;
    cells.smoothed = worley_blend(distances, o.smoothness);
    cells.id = worley_mix(found.nearest.key);
    each (n, RANDOMS) {
        cells.random[n] = worley_random(cells.id, RANDOM[n]);
    }
    cells.offset = Vector(found.nearest.offset);
    if (LOOK) {
        cells.position = vec3(worley_in_tiles(at, found.nearest.offset, o));
        cells.second_position = vec3(worley_in_tiles(at, found.second.offset, o));
        cells.neighbor_position = vec3(worley_in_tiles(at, found.neighbor.offset, o));
        cells.cell = vec3(vecD(ivecD(worley_wrap(at.cell + found.nearest.hop, o.period))));
    } else {
        cells.cell = at.cell + found.nearest.hop;
    }
    cells.slot = Slot(found.nearest.slot);
    cells.size = worley_size(found.nearest, frame, o);
    cells.second = worley_mix(found.second.key);
    cells.second_offset = Vector(found.second.offset);
    cells.neighbor = worley_mix(found.neighbor.key);
    cells.neighbor_offset = Vector(found.neighbor.offset);
    cells.crack = worley_mix(worley_mix(min(cells.id, cells.neighbor)) + max(cells.id, cells.neighbor));
    cells.f1_slope = slope[0];
    cells.f2_slope = slope[1];
    cells.f3_slope = slope[2];
    cells.f4_slope = slope[3];
    cells.f2_minus_f1_slope = slope[1] - slope[0];
    cells.f1_times_f2_slope = away[0] * slope[1] + away[1] * slope[0];
    cells.edge_slope = inward[0];
    cells.rounded_slope =
        worley_blend_slope(borders, worley_rounding(found, o), inward[0], inward[1], inward[2], inward[3]);
    cells.smoothed_slope = worley_blend_slope(distances, o.smoothness, slope[0], slope[1], slope[2], slope[3]);
    each (n, D) {
        cells.offset_slope[n] = worley_unbend(vecD(each axis: axis == n ? -1.0 : 0.0), frame, o);
    }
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
    sum.f1_slope = kept * sum.f1_slope + weight * octave.f1_slope;
    sum.f2_slope = kept * sum.f2_slope + weight * octave.f2_slope;
    sum.f3_slope = kept * sum.f3_slope + weight * octave.f3_slope;
    sum.f4_slope = kept * sum.f4_slope + weight * octave.f4_slope;
    sum.f2_minus_f1_slope = kept * sum.f2_minus_f1_slope + weight * octave.f2_minus_f1_slope;
    sum.f1_times_f2_slope = kept * sum.f1_times_f2_slope + weight * octave.f1_times_f2_slope;
    sum.edge_slope = kept * sum.edge_slope + weight * octave.edge_slope;
    sum.rounded_slope = kept * sum.rounded_slope + weight * octave.rounded_slope;
    sum.smoothed_slope = kept * sum.smoothed_slope + weight * octave.smoothed_slope;
    each (n, RANDOMS) {
        sum.random[n] = kept * sum.random[n] + weight * octave.random[n];
    }
    return sum;
}

inline WorleyFrame worley_cell_frame(WorleyPosition at, WorleyOptions o, int k) {
    WorleyFrame frame = worley_frame(at, o, k);
    if (o.varied) {
        frame = worley_weigh(frame, o);
    }
    if (o.projected) {
        frame = worley_project(frame, o);
    }
    return frame;
}

inline WorleyCells worley_octave(WorleyPosition at, WorleyOptions o, int k, const int density) {
    WorleyFrame frame = worley_cell_frame(at, o, k);
    WorleyFound found = worley_search(worley_nothing(), frame, o, density);
    if (o.borders) {
        frame.bordering = true;
        found = worley_search(found, frame, o, density);
    }
    return worley_measure(found, at, frame, o);
}

// The pattern at origin + p, in cells. Far from zero, keep p small and put the rest in origin.
WorleyCells worley_cells_at(ivecD origin, vecD p, WorleyOptions o, const int density) {
    WorleyPosition at = worley_position(origin, SCALED ? worley_snap(p) : p);
    if (o.warp != 0.0) {
        WorleyOptions waves = o;
        waves.octaves = o.warp_octaves;
        waves.frequency = o.warp_frequency;
        waves.lacunarity = 2.0;
        waves.gain = 0.5;
        inline WorleyWaves push = worley_octaves(at, waves);
        at = worley_position(at.cell, worley_snap(at.fraction + o.warp * push.value));
        each (n, D) {
            o.bend.row[n] = vecD(each axis: float(axis == n)) + o.warp * push.slope[n];
        }
    }
    if (!FRACTAL) {
        return worley_octave(at, o, 0, density);
    }
    WorleyCells sum;
    float weight = worley_first_weight(o);
    for (int k = 0; k < o.octaves; k++) {
        sum = worley_add(sum, worley_octave(at, o, k, density), k, weight);
        weight *= o.gain;
    }
    return sum;
}

// The pattern at p, in cells.
WorleyCells worley_cells(vecD p) {
    return worley_cells_at(ivecD(0), p, worley_defaults(), DENSITY);
}

// The pattern at p, in tiles.
WorleyCells worley_cells(vec3 p, WorleyOptions o, const int density) {
    o.corner = worley_tile_corner(p, o);
    return worley_cells_at(ivecD(0), vecD(p) * worley_across(o), o, density);
}
