/// `density` is 0 for a pattern that has none, and otherwise says which. It is a constant parameter
/// all through the search, so that a density can call a search of its own without recursion.

/// `shader/look` puts a recipe's density in the place of this.
float worley_density(vec3 p, float phase, Params params, const int density) {
    return 1.0;
}

/// `p` is in cells of the first octave.
inline float worley_read_density(vecD p, WorleyOptions o, const int density) {
    if (LOOK) {
        return worley_density(vec3(p / worley_across(o)), o.moment, o.params, density);
    }
    vec2 inside = p.xy - o.map.xy;
    if (PERIODIC) {
        // The tile that starts at the picture's corner is the one that repeats.
        inside -= vec2(o.period.xy) * floor(inside / max(vec2(o.period.xy), 1.0));
    }
    return worley_sample(DENSITY_MAP, false, true, false, false, inside / o.map.zw).x;
}

// Takes in the points of a cell's tree. It goes depth first, with the parts nearest the sample before
// the others, and passes over those out of reach. The way back up is kept in bits, for want of a stack.
inline WorleyFound worley_descend(WorleyFound found, uint first_key, uint id, uvecD cell, ivecD hop,
        WorleyFrame frame, WorleyOptions o, const int density) {
    vecD here = frame.fraction - vecD(hop); // The sample, from the cell's corner
    inline float most = LOOK ? MAX_DENSITY : min(o.limits.y, MAX_DENSITY);
    uint level = 0u;
    uvecD corner = uvecD(0u); // The node's, in sides of its own
    uint slot = 0u;
    uint turns = 0u; // For each level, how many of the node's siblings have been seen
    uint heirs = 0u; // For each level, whether the parent hands a point down
    while (true) {
        float side = 1.0 / float(1u << level);
        uint nodes = 1u << (uint(D) * level);
        float threshold = 0.0; // The node has a point if the density is above this
        if (level > 0u) {
            uint parents = nodes >> uint(D);
            slot = slot & (parents - 1u);
            corner -= corner & 1u;
            uvecD part = uvecD(step(vecD(corner + 1u) * side, here)) ^ worley_unpack(turns);
            corner += part;
            uint h = worley_mix((slot == 0u ? first_key : worley_slot_key(id, slot)) + (level - 1u) * GOLDEN);
            uint flipped = (worley_pack(part) ^ h) & LAST_PART;
            uint child = min(2u * flipped, 2u * (flipped ^ LAST_PART) + 1u);
            slot += child * parents;
            threshold = float(parents) * (float(child) + float(h >> 8u) / 16777216.0);
            if (child == 0u) {
                threshold = (heirs & 1u) == 1u ? 0.0 : MAX_DENSITY;
            }
        }

        vecD centre = (vecD(corner) + 0.5) * side;
        vecD gap = max(abs(centre - here) - 0.5001 * side, 0.0);
        bool descends = false;
        if (worley_rank(gap, o) <= worley_reach(found, frame, o)) {
            inline vecD p = (vecD(ivecD(cell)) + centre) / frame.scale;
            float reading = clamp(worley_read_density(p, o, density), LOOK ? 1.0 : o.limits.x, most);
            bool splits = reading > float(nodes);
            if (reading > threshold && !splits) {
                uint key = slot == 0u ? first_key : worley_slot_key(id, slot);
                inline vecD inside = (worley_place(key, cell, frame, o) - 12.0) * side;
                WorleyPoint other;
                other.offset = vecD(corner) * side + worley_snap(inside) - here;
                other.hop = hop;
                other.slot = int(slot);
                other.order = worley_lattice_order(hop, 4096, 16) + int(slot);
                other.key = id + slot * GOLDEN;
                other.area = worley_area(reading);
                other.lift = o.varied ? worley_lift(key, other.area, frame, o) : 0.0;
                found = worley_consider(found, other, frame, o);
            }
            // The first levels are always searched, so that a small feature is not missed.
            descends = splits || (level < 3u && most > float(nodes));
            if (descends) {
                level += 1u;
                corner *= 2u;
                turns = turns << uint(D);
                heirs = 2u * heirs + uint(reading > threshold && splits);
            }
        }

        if (!descends) {
            // Up past each node that is its parent's last: a float's exponent counts the low bits that are set.
            uint climb = ((to_bits(float(turns ^ (turns + 1u))) >> 23u) - 127u) / uint(D);
            level -= climb;
            corner = corner >> climb;
            turns = turns >> (uint(D) * climb);
            heirs = heirs >> climb;
            if (level == 0u) {
                break;
            }
            turns += 1u;
        }
    }
    return found;
}
