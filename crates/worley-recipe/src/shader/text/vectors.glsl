/// What GLSL lacks for code that serves any number of dimensions.

inline float worley_greatest(vecD v) {
    return D == 2 ? max(v.x, v.y) : max(max(v.x, v.y), D == 3 ? v.z : max(v.z, v.w));
}

inline float worley_least(vecD v) {
    return D == 2 ? min(v.x, v.y) : min(min(v.x, v.y), D == 3 ? v.z : min(v.z, v.w));
}

inline float worley_total(vecD v) {
    return D == 2 ? v.x + v.y : D == 3 ? v.x + v.y + v.z : v.x + v.y + v.z + v.w;
}

inline float worley_product(vecD v) {
    return D == 2 ? v.x * v.y : D == 3 ? v.x * v.y * v.z : v.x * v.y * v.z * v.w;
}

inline uint worley_product(uvecD v) {
    return D == 2 ? v.x * v.y : D == 3 ? v.x * v.y * v.z : v.x * v.y * v.z * v.w;
}

// The sum over the axes after x.
inline uint worley_row_sum(uvecD v) {
    return D == 2 ? v.y : D == 3 ? v.y + v.z : v.y + v.z + v.w;
}

// The squared length, summed in the CPU's order so that ties round alike.
inline float worley_square(vecD v) {
    if (D == 4) {
        return v.w * v.w + v.z * v.z + v.x * v.x + v.y * v.y;
    }
    return D == 2 ? v.x * v.x + v.y * v.y : v.z * v.z + v.x * v.x + v.y * v.y;
}

// For each axis, the product over the others.
inline vecD worley_others(vecD v) {
    return D == 2 ? v.yx : D == 3 ? v.yzx * v.zxy : v.yzwx * v.zwxy * v.wxyz;
}

inline uint worley_pack(uvecD bits) {
    return bits.x + worley_row_sum(bits * AXIS_BITS);
}

inline uvecD worley_unpack(uint bits) {
    return min(uvecD(bits) & AXIS_BITS, 1u);
}

/// A cell has room for so many slots, and an axis for so many cells.
inline int worley_lattice_order(ivecD hop, const int slots, const int cells) {
    return slots * hop.x + slots * cells * hop.y + (D > 2 ? slots * cells * cells * hop.z : 0)
        + (D > 3 ? slots * cells * cells * cells * hop.w : 0);
}

// The derivative of one vector by another: each row is the gradient of a component.
struct WorleyMatrix {
    vecD row[D];
};

// The chain rule: a gradient by the first of those vectors, as one by the second.
vecD worley_chain(vecD slope, WorleyMatrix matrix) {
    inline vecD sum = slope.x * matrix.row[0] + slope.y * matrix.row[1];
    each (n, D - 2) {
        sum += slope[n + 2] * matrix.row[n + 2];
    }
    return sum;
}

// 1 along the axis where v is greatest, and 0 along the others.
inline ivecD worley_peak(vecD v) {
    if (D == 2) {
        return v.y > v.x ? ivec2(0, 1) : ivec2(1, 0);
    }
    ivecD peak = ivecD(each axis: int(axis == 0));
    float most = v.x;
    each (before, D - 1) {
        peak = v[before + 1] > most ? ivecD(each axis: int(axis == before + 1)) : peak;
        most = max(most, v[before + 1]);
    }
    return peak;
}

/// The next place in a box, with x fastest. After the last, it leaves the box along the last axis.

inline ivec2 worley_after(ivec2 at, ivec2 first, ivec2 last) {
    return at.x < last.x ? ivec2(at.x + 1, at.y) : ivec2(first.x, at.y + 1);
}

inline ivec3 worley_after(ivec3 at, ivec3 first, ivec3 last) {
    ivec2 row = worley_after(at.yz, first.yz, last.yz);
    return at.x < last.x ? ivec3(at.x + 1, at.yz) : ivec3(first.x, row);
}

inline ivec4 worley_after(ivec4 at, ivec4 first, ivec4 last) {
    ivec3 row = worley_after(at.yzw, first.yzw, last.yzw);
    return at.x < last.x ? ivec4(at.x + 1, at.yzw) : ivec4(first.x, row);
}
