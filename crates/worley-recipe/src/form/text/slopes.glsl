/// Derivatives, for `form/slope`. `worley_NAME_slope(by, …)` is the partial derivative of `NAME` by
/// its argument number `by`. Only the functions that the CPU has a kernel for need one: any other is
/// differentiated through its body, and has one here only to keep shaders short.
///
/// Each is finite wherever its function is, so that a flat argument times it is 0 and not NaN.

inline T worley_abs_slope(const int by, T x) {
    return sign(x);
}

inline T worley_min_slope(const int by, T a, T b) {
    return by == 0 ? step(a, b) : 1.0 - step(a, b);
}

inline T worley_max_slope(const int by, T a, T b) {
    return worley_min_slope(by, b, a);
}

inline T worley_mix_slope(const int by, T a, T b, T t) {
    return by == 0 ? 1.0 - t : by == 1 ? t : b - a;
}

inline T worley_exp_slope(const int by, T x) {
    return exp(x);
}

inline T worley_exp2_slope(const int by, T x) {
    return LN_2 * exp2(x);
}

inline T worley_exp2_product_slope(const int by, T a, T b) {
    return LN_2 * worley_exp2_product(a, b) * (by == 0 ? b : a);
}

inline T worley_sqrt_slope(const int by, T x) {
    return 0.5 * step(1e-30, x) / worley_sqrt(max(x, 1e-30));
}

inline T worley_log2_slope(const int by, T x) {
    return LOG2_E * step(1e-30, x) / max(x, 1e-30);
}

inline T worley_sin_slope(const int by, T angle) {
    return cos(angle);
}

inline T worley_cos_slope(const int by, T angle) {
    return -sin(angle);
}

inline T worley_sin_turns_slope(const int by, T turns) {
    return TAU * worley_sin_turns(turns + 0.25);
}

inline T worley_angle_slope(const int by, T y, T x) {
    return (by == 0 ? x : -y) / max(x * x + y * y, 1e-30);
}

// The number itself, or 1 in place of 0.
inline T worley_divisor(T x) {
    return x + step(abs(x), 0.0);
}

inline T worley_saturate_slope(const int by, T x) {
    return step(0.0, x) * step(x, 1.0);
}

T worley_progress_slope(const int by, T x, T start, T span) {
    T t = (x - start) / worley_divisor(span);
    T rate = worley_saturate_slope(0, t) * sign(abs(span)) / worley_divisor(span);
    return by == 0 ? rate : by == 1 ? -rate : -t * rate;
}

T worley_ease_slope(const int by, T start, T end, T x) {
    T span = worley_divisor(end - start);
    T t = worley_progress(x, start, span);
    T rate = 6.0 * t * (1.0 - t) * sign(abs(end - start)) / span;
    return by == 2 ? rate : by == 1 ? -t * rate : (t - 1.0) * rate;
}

/// These give one number for vectors, so their derivatives have a component for each of those.

inline T worley_dot_slope(const int by, T a, T b) {
    return by == 0 ? b : a;
}

inline T worley_length_slope(const int by, T v) {
    return worley_unit(v);
}

/// What is made of slopes.

// A slope by p, in square units, and along the surface with this unit normal if there is one.
vec3 worley_as_seen(vec3 slope, vec3 aspect, vec3 surface) {
    vec3 square = slope / aspect;
    return D == 2 ? square : square - surface * dot(square, surface);
}

// The normal of a height with this slope. In 2D it is in tangent space, with y up the picture.
vec3 worley_bumped(vec3 rise, vec3 surface) {
    return worley_unit(D == 2 ? vec3(-rise.x, rise.y, 1.0) : surface - rise);
}
