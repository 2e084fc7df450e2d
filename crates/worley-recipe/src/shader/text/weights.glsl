/// `variety` makes a power diagram. Each point is lifted off the lattice by what its weight lacks of
/// the greatest, so a rank is still a squared distance, and the search's proof holds as it is.

// The squared spacing of this many points to a cell.
inline float worley_area(float points) {
    return pow(points, -2.0 / float(D));
}

inline float worley_usual_area(WorleyOptions o) {
    return o.spaced ? SPACED_AREA : o.points == 1 ? 1.0 : worley_area(float(o.points));
}

inline WorleyFrame worley_weigh(WorleyFrame frame, WorleyOptions o) {
    vec2 shares = vec2(sqrt(o.variety), 2.4 * o.variety * o.variety);
    float heaviest = worley_usual_area(o) * (shares.x + shares.y);
    if (PERIODIC) {
        // No radius is over a third of the tile's second longest side. A period of 0 wraps round.
        vecD sides = vecD(frame.period - 1u) + 1.0;
        float side = worley_greatest(min(sides, D == 2 ? sides.yx : D == 3 ? sides.yzx : max(sides.yzwx, sides.zwxy)));
        float shrink = min(side * side / 9.0 / max(heaviest, 1e-6), 1.0);
        shares *= shrink;
        heaviest *= shrink;
    }
    frame.shares = shares;
    frame.heaviest = worley_snap(heaviest);
    return frame;
}

inline float worley_lift(uint key, float area, WorleyFrame frame, WorleyOptions o) {
    float draw = from_bits(((key * WEIGHT_SPREAD) >> 12u) + 0x41400000u) - 12.0;
    float fourth = (draw * draw) * (draw * draw);
    inline float sixteenth = (fourth * fourth) * (fourth * fourth);
    inline float weight = area * (frame.shares.x * fourth + frame.shares.y * sixteenth);
    return frame.heaviest - (o.borders ? worley_snap(weight) : weight);
}

// Below this squared distance, Fk bends away from the root of the power, which may be negative.
inline float worley_knee(WorleyFrame frame) {
    return max(frame.heaviest / 8.0, 1e-20);
}

float worley_weighted_distance(float rank, WorleyFrame frame) {
    float power = rank - frame.heaviest;
    float knee = worley_knee(frame);
    return sqrt(max(power, 0.0) + knee * (knee / (knee - min(power, 0.0))));
}

// About the root of the area of a point's cell.
inline float worley_size(WorleyPoint point, WorleyFrame frame, WorleyOptions o) {
    inline float unweighted = 1.0 - 2.3 * (frame.shares.x / 5.0 + frame.shares.y / 17.0);
    return sqrt(o.varied ? point.area * unweighted + 2.3 * (frame.heaviest - point.lift) : point.area);
}
