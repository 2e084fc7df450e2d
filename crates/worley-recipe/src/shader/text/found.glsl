// What a search has found so far, in rising order.
struct WorleyFound {
    float rank[4]; // A point's distance, squared if it is Euclidean
    float border[4]; // A border's distance, doubled and squared
    vecD offset[4]; // Of the point that has each rank
    vecD beside[4]; // The offset of the point across each border
    WorleyPoint nearest;
    WorleyPoint second;
    WorleyPoint neighbor;
};

inline WorleyFound worley_nothing() {
    WorleyFound nothing;
    each (n, 4) {
        nothing.rank[n] = 1e12;
    }
    each (n, 4) {
        nothing.border[n] = 1e12;
    }
    /// A blend gives these no weight, but they must be numbers.
    each (n, 4) {
        nothing.offset[n] = vecD(1e3);
        nothing.beside[n] = vecD(1e3);
    }
    return nothing;
}

/// A place that is known to be empty needs no comparison.
inline WorleyFound worley_keep(WorleyFound found, float rank, int ordinal) {
    found.rank[3] = min(found.rank[3], max(found.rank[2], rank));
    found.rank[2] = min(found.rank[2], max(found.rank[1], rank));
    found.rank[1] = ordinal == 2 ? max(found.rank[0], rank) : min(found.rank[1], max(found.rank[0], rank));
    found.rank[0] = ordinal == 1 ? rank : min(found.rank[0], rank);
    return found;
}

/// The last in lattice order wins a tie, whichever was seen first.
inline bool worley_beats(float rank, WorleyPoint point, float best, WorleyPoint holder) {
    return rank < best || (rank == best && point.order > holder.order);
}

/// How fast the sample nears a border as it moves in the picture, times the points' distance, squared.
inline float worley_seen(vecD across, WorleyFrame frame) {
    return max(worley_square(worley_chain(across, frame.lens)), 1e-20);
}

inline float worley_border(WorleyPoint nearest, WorleyPoint other, WorleyFrame frame, WorleyOptions o) {
    vecD across = other.offset - nearest.offset;
    float along = dot(other.offset + nearest.offset, across) + (other.lift - nearest.lift);
    float apart = dot(across, across);
    // The nearest point has no border with itself.
    return apart > 1e-11 ? along * along / (o.projected ? worley_seen(across, frame) : apart) : 1e12;
}

inline WorleyFound worley_consider(WorleyFound found, WorleyPoint other, WorleyFrame frame, WorleyOptions o) {
    if (frame.bordering) {
        float border = worley_border(found.nearest, other, frame, o);
        if (worley_beats(border, other, found.border[0], found.neighbor)) {
            found.neighbor = other;
        }
        each (n, 3) {
            found.beside[3 - n] = border < found.border[2 - n] ? found.beside[2 - n]
                : border < found.border[3 - n] ? other.offset : found.beside[3 - n];
            found.border[3 - n] = min(found.border[3 - n], max(found.border[2 - n], border));
        }
        found.beside[0] = border < found.border[0] ? other.offset : found.beside[0];
        found.border[0] = min(found.border[0], border);
    } else {
        float rank = worley_rank(other.offset, o) + other.lift;
        if (worley_beats(rank, other, found.rank[1], found.second)) {
            found.second = other;
        }
        // The last in lattice order wins a tie, whichever was seen first.
        if (worley_beats(rank, other, found.rank[0], found.nearest)) {
            found.second = found.nearest;
            found.nearest = other;
        }
        each (n, 3) {
            found.offset[3 - n] = rank <= found.rank[2 - n] ? found.offset[2 - n]
                : rank <= found.rank[3 - n] ? other.offset : found.offset[3 - n];
        }
        found.offset[0] = rank <= found.rank[0] ? other.offset : found.offset[0];
        found = worley_keep(found, rank, frame.ordinal);
    }
    return found;
}

/// Corners are as round for a cell's size where the points are dense as elsewhere.
inline float worley_rounding(WorleyFound found, WorleyOptions o) {
    return o.graded ? o.smoothness * sqrt(found.nearest.area) : o.smoothness;
}

/// Twice the distance within which another border could still change the result.
inline float worley_beyond(WorleyFound found, WorleyOptions o) {
    return o.rounded ? min(sqrt(found.border[3]), sqrt(found.border[0]) + 2.0 * worley_rounding(found, o))
        : sqrt(found.border[0]);
}

// The greatest rank at which another point could still change the result.
inline float worley_reach(WorleyFound found, WorleyFrame frame, WorleyOptions o) {
    float reach = o.f4 ? found.rank[3] : o.f3 ? found.rank[2] : o.f2 ? found.rank[1] : found.rank[0];
    if (o.smoothed) {
        float blended = worley_distance(found.rank[0], o) + o.smoothness;
        reach = o.varied ? found.rank[3] : max(reach, min(found.rank[3], worley_rank_of(blended, o)));
    }
    if (frame.bordering) {
        // A point at distance r has its border at least (r - F1) / 2 away.
        float radius = sqrt(found.rank[0]) + worley_beyond(found, o);
        if (o.varied) {
            // Only the points' distance apart divides their difference in rank, and it has no lift in it.
            float least = 0.5 * worley_beyond(found, o);
            radius = least + sqrt(least * (least + 2.0 * length(found.nearest.offset)) + found.rank[0]);
        }
        reach = radius * radius;
    }
    return reach;
}

// Whether a spaced candidate would change the result. None within a cell of a point is one itself.
inline bool worley_could_matter(WorleyFound found, WorleyPoint other, WorleyFrame frame, WorleyOptions o) {
    bool matters = worley_rank(other.offset, o) + other.lift <= worley_reach(found, frame, o);
    if (frame.bordering) {
        matters = sqrt(worley_border(found.nearest, other, frame, o)) <= worley_beyond(found, o);
    }
    return matters && (found.rank[0] == 1e12 || worley_square(other.offset - found.nearest.offset) > 0.999);
}

// No point beyond the window is nearer than this.
inline float worley_assured(WorleyFound found, WorleyFrame frame, WorleyOptions o) {
    return max(worley_least(0.5 * vecD(o.last_hop - o.first_hop + 1) - frame.spread), 0.0);
}
