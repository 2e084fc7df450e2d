/// What the operations in `op.rs` mean, on the CPU and in every shader. The order of the arithmetic
/// decides the bits of stored recipes, so it must not change.
///
/// The CPU has a kernel for each function in the first part: see `cpu/primitives.rs`.

inline T worley_sqrt(T x) {
    return sqrt(max(x, 0.0));
}

inline T worley_log2(T x) {
    return log2(max(x, 1e-30));
}

inline T worley_exp2_product(T a, T b) {
    return exp2(a * b);
}

inline T worley_sin_turns(T turns) {
    return sin(TAU * turns);
}

// Like atan(y, x), but 0 at the origin.
T worley_angle(T y, T x) {
    return atan2(y, x + step(abs(x) + abs(y), 0.0));
}

inline T worley_progress(T x, T start, T span) {
    return clamp((x - start) / span, 0.0, 1.0);
}

/// FXC would warn of a division by zero even on the side of `?` that is not taken.
inline float worley_eased(float x, float start, float span) {
    float t = worley_progress(x, start, span == 0.0 ? 1.0 : span);
    t = span == 0.0 ? sign(t) : t;
    return t * t * (3.0 - 2.0 * t);
}

// The floor, kept within the range of an int. 2147483520 is the last float in that range.
int worley_whole(float x) {
    return x > 2147483520.0 ? 2147483647 : int(clamp(floor(x), -2147483648.0, 2147483520.0));
}

// Another id for each n.
uint worley_reseed(uint id, int n) {
    return id + uint(n) * RESEED_STRIDE;
}

uint worley_mix(uint h) {
    h = (h ^ (h >> 16u)) * MIXERS[0];
    h = (h ^ (h >> 15u)) * MIXERS[1];
    return h ^ (h >> 15u);
}

// Random number n of the point with this id, from 0 up to 1.
float worley_random(uint id, int n) {
    return float(worley_mix(id + (uint(n) + 1u) * GOLDEN) >> 8u) / 16777216.0;
}

/// The rest are made of those.

inline T worley_round(T x) {
    return floor(x + 0.5);
}

T worley_mod(T x, T y) {
    return x - y * floor(x / y);
}

inline T worley_clamp(T x, T low, T high) {
    return min(max(low, x), high);
}

inline T worley_saturate(T x) {
    return worley_progress(x, 0.0, 1.0);
}

// How far x has come from one stop of a ramp to the next.
float worley_along(float x, float start, float end) {
    return worley_progress(x, start, end - start);
}

// Like smoothstep, but the edges may come in either order, or be equal.
each float worley_ease(float start, float end, float x) {
    return worley_eased(x, start, end - start);
}

T worley_remap(T x, T start, T end, T low, T high) {
    return mix(low, high, (x - start) / (end - start));
}

// Like min, but rounded off where a and b are less than `span` apart.
T worley_smooth_min(T a, T b, T span) {
    T overlap = max(T(0.0), span - abs(a - b));
    return min(a, b) - 0.25 * overlap * (overlap / max(span, 1e-30));
}

T worley_smooth_max(T a, T b, T span) {
    return -worley_smooth_min(-a, -b, span);
}

// Like pow, but 0 where x is not positive.
each float worley_pow(float x, float y) {
    return 0.0 < x ? worley_exp2_product(worley_log2(x), y) : 0.0;
}

inline T worley_power(T x, const int n) {
    if (n == 1) {
        return x;
    }
    T root = worley_power(x, n / 2);
    return n % 2 == 1 ? root * root * x : root * root;
}

inline T worley_log(T x) {
    return worley_log2(x) * LN_2;
}

T worley_asin(T x) {
    return worley_angle(x, worley_sqrt((1.0 - x) * (1.0 + x)));
}

T worley_acos(T x) {
    return worley_angle(worley_sqrt((1.0 - x) * (1.0 + x)), x);
}

/// Past 10 the result is 1 anyway, and the power would overflow.
T worley_tanh(T x) {
    return 1.0 - 2.0 / (worley_exp2_product(min(x, 10.0), 2.0 * LOG2_E) + 1.0);
}

// Like normalize, but a zero vector stays zero.
T worley_unit(T v) {
    return v / max(length(v), 1e-18);
}

T worley_reflect(T v, T normal) {
    float along = dot(v, normal);
    return v - (along + along) * normal;
}

vec2 worley_rotate2(vec2 v, float angle) {
    vec2 turn = vec2(cos(angle), sin(angle));
    return vec2(v.x * turn.x - v.y * turn.y, v.x * turn.y + v.y * turn.x);
}

vec3 worley_rotate3(vec3 v, float angle) {
    return vec3(worley_rotate2(v.xy, angle), v.z);
}

// Rodrigues' formula.
vec3 worley_rotate_about(vec3 v, vec3 axis, float angle) {
    vec3 unit = worley_unit(axis);
    return mix(unit * dot(unit, v), v, cos(angle)) + cross(unit, v) * sin(angle);
}

inline float worley_luminance(vec3 color) {
    return dot(color, vec3(0.2126, 0.7152, 0.0722));
}

// An sRGB colour in linear light.
vec3 worley_from_srgb(vec3 c) {
    vec3 curved = worley_exp2_product(worley_log2((c + 0.055) / 1.055), 2.4);
    return mix(c / 12.92, curved, step(0.04045, c));
}

// The sRGB colour that a colour picker shows for these numbers, in linear light.
vec3 worley_hsv(float hue, float saturation, float value) {
    vec3 pure = worley_saturate(abs(fract(hue + vec3(3.0, 2.0, 1.0) / 3.0) * 6.0 - 3.0) - 1.0);
    return worley_from_srgb(max(0.0, value) * mix(vec3(1.0), pure, worley_saturate(saturation)));
}

// Random number first + stride * floor(n).
float worley_random_from(uint id, float n, float stride, float first) {
    return worley_random(id, worley_whole(floor(n) * stride + first));
}

// Each component is from -1 to 1.
vec3 worley_random_vector(uint id, float n) {
    vecD r = vecD(each axis: worley_random_from(id, n, 3.0, 100000.0 + float(axis)));
    return vec3((r - 0.5) * 2.0);
}

vec3 worley_random_direction(uint id, float n) {
    float turns = worley_random_from(id, n, 2.0, 200000.0);
    vec2 around = worley_sin_turns(vec2(turns + 0.25, turns));
    if (D == 2) {
        return vec3(around);
    }
    // By Archimedes' theorem, an even height and an even turn spread evenly over the sphere.
    float z = (worley_random_from(id, n, 2.0, 200001.0) - 0.5) * 2.0;
    return vec3(around * worley_sqrt(1.0 - z * z), z);
}

// The whole number of cells along each side of the tile.
vecD worley_count(vec3 count) {
    return worley_clamp(floor(vecD(count) + COUNT_ROUNDING), 1.0, MAX_COUNT);
}

// The position, pushed about by smooth noise.
vec3 worley_warp(vec3 p, vec3 amount, vec3 push) {
    vecD moved = vecD(p) + vecD(push) * vecD(amount);
    return D == 2 ? vec3(moved, p.z) : moved;
}
