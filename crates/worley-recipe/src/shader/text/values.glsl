/// The formulas that make values, and their slopes, of what a search found.

// How far above the least of four sorted values each is, in spans, up to 1.
inline vec4 worley_excess(vec4 sorted, float span) {
    return min((sorted - sorted.x) / max(span, 1e-20), 1.0);
}

// The excess below which a value has a share in a blend.
inline float worley_level(vec4 t) {
    vec3 levels = (1.0 + vec3(t.y, t.y + t.z, t.y + t.z + t.w)) / vec3(2.0, 3.0, 4.0);
    return min(min(levels.x, levels.y), levels.z);
}

// A smooth minimum of four sorted values. Those more than `span` above the first add nothing.
float worley_blend(vec4 sorted, float span) {
    vec4 t = worley_excess(sorted, span);
    float level = worley_level(t);
    vec4 weights = max(level - t, 0.0);
    return max(sorted.x + span * (level - 0.5 - 0.5 * dot(weights, weights)), 0.0);
}

// The slope of that blend, from the slopes of its values.
vecD worley_blend_slope(vec4 sorted, float span, vecD a, vecD b, vecD c, vecD d) {
    vec4 t = worley_excess(sorted, span);
    vec4 weights = max(worley_level(t) - t, 0.0) * sign(worley_blend(sorted, span));
    return weights.x * a + weights.y * b + weights.z * c + weights.w * d;
}

// The distance to the point that comes n after the nearest.
inline float worley_nth(WorleyFound found, const int n, WorleyFrame frame, WorleyOptions o) {
    return o.varied ? worley_weighted_distance(found.rank[n], frame) : worley_distance(found.rank[n], o);
}

// The slope of a point's distance, as the sample moves.
vecD worley_point_slope(vecD offset, float away, WorleyFrame frame, WorleyOptions o) {
    vecD toward = offset / max(away, 1e-18);
    if (o.varied) {
        float bent = min(away * away / worley_knee(frame), 1.0);
        toward *= bent * bent;
    }
    if (o.manhattan) {
        toward = sign(offset);
    }
    if (o.chebyshev) {
        toward = sign(offset) * vecD(worley_peak(abs(offset)));
    }
    if (o.minkowski) {
        toward = sign(offset) * pow(max(abs(toward), 1e-20), o.exponent - 1.0);
    }
    return -toward;
}

// The slope of the distance to the border with the point that is `across` from the nearest.
vecD worley_border_slope(vecD across, WorleyFrame frame, WorleyOptions o) {
    return -across / (o.projected ? frame.zoom * sqrt(worley_seen(across, frame)) : length(across));
}

/// A slope by an octave's cells, as one by the position that the caller gave.
inline vecD worley_unbend(vecD slope, WorleyFrame frame, WorleyOptions o) {
    return o.warp != 0.0 ? worley_chain(frame.scale * slope, o.bend) : frame.scale * slope;
}

// Scales the lens so that it lengthens nothing. No border is then seen nearer than it is, which the
// search's proof needs.
inline WorleyFrame worley_project(WorleyFrame frame, WorleyOptions o) {
    WorleyMatrix lens;
    each (n, D) {
        lens.row[n] = worley_chain(worley_unbend(vecD(each axis: float(axis == n)), frame, o), o.lens);
    }
    vecD sums = vecD(each n: worley_total(abs(worley_chain(vecD(each axis: lens.row[axis][n]), lens))));
    frame.zoom = max(sqrt(worley_greatest(sums)), 1e-6);
    each (n, D) {
        /// Where the position stands still, no border is ever met, and the search would not end.
        frame.lens.row[n] = frame.zoom > 1e-6 ? lens.row[n] / frame.zoom : vecD(each axis: float(axis == n));
    }
    return frame;
}
