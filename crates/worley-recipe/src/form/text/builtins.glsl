/// The functions that every shading language has. `form/parse.rs` explains the notation.
///
/// The CPU has kernels for few of them, and computes the rest by these bodies. The order of their
/// operations decides the bits of stored recipes, so it must not change.

builtin T abs(T x);
builtin T floor(T x);
builtin T min(T a, T b);
builtin T max(T a, T b);
builtin T mix(T a, T b, T t);
builtin T exp2(T x);

builtin each float sign(float x) {
    return float(0.0 < x) - float(x < 0.0);
}

builtin each float step(float edge, float x) {
    return float(edge <= x);
}

builtin T ceil(T x) {
    return -floor(-x);
}

builtin T fract(T x) {
    return x - floor(x);
}

builtin T exp(T x) {
    return worley_exp2_product(x, LOG2_E);
}

builtin T sin(T angle) {
    return worley_sin_turns(angle * (1.0 / TAU));
}

builtin T cos(T angle) {
    return worley_sin_turns(angle * (1.0 / TAU) + 0.25);
}

builtin T tan(T angle) {
    return sin(angle) / cos(angle);
}

builtin T atan(T slope) {
    return worley_angle(slope, 1.0);
}

builtin T radians(T angle) {
    return angle * (PI / 180.0);
}

builtin T degrees(T angle) {
    return angle * (180.0 / PI);
}

/// WGSL has no dot product of scalars.
inline float dot(float a, float b) {
    return 0.0 + a * b;
}

builtin float dot(T a, T b) {
    float sum = 0.0;
    each (axis, width(a)) {
        sum += a[axis] * b[axis];
    }
    return sum;
}

builtin float length(T v) {
    return worley_sqrt(dot(v, v));
}

builtin float distance(T a, T b) {
    return length(a - b);
}

builtin vec3 cross(vec3 a, vec3 b) {
    return a.yzx * b.zxy - a.zxy * b.yzx;
}

/// Languages leave these undefined for some arguments, or the CPU has no use for them. So they are
/// called only by the search, and by functions for which the CPU has a kernel.

builtin T clamp(T x, T low, T high);
builtin T smoothstep(T start, T end, T x);
builtin T sqrt(T x);
builtin T log2(T x);
builtin T pow(T x, T y);
builtin T atan2(T y, T x);
builtin T round_even(T x);
builtin float from_bits(uint bits);
builtin vecD from_bits(uvecD bits);
builtin uint to_bits(float x);
builtin uint highest_bit(uint bits);
builtin ivec2 image_size(image picture);
builtin vec4 texel(image picture, ivec2 place);
