// A colour such as 0xFF8000u, in linear light.
vec3 worley_srgb(uint hex) {
    vec3 c = vec3(uvec3(hex >> 16u, (hex >> 8u) & 255u, hex & 255u)) / 255.0;
    return mix(c / 12.92, pow((c + 0.055) / 1.055, vec3(2.4)), step(vec3(0.04045), c));
}

#each widths
// Like smoothstep, but the edges may come in either order, or be equal.
$T worley_ease$width($T start, $T end, $T x) {
    $T sharp = step(abs(end - start), $splat(0.0));
    $T t = clamp((x - start) / (end - start + sharp), $splat(0.0), $splat(1.0));
    t = mix(t, sign(t), sharp);
    return t * t * (3.0 - 2.0 * t);
}

$T worley_remap$width($T x, $T start, $T end, $T low, $T high) {
    return mix(low, high, (x - start) / (end - start));
}

$T worley_mod$width($T x, $T y) {
    return x - y * floor(x / y);
}

// Like pow, but 0 where x is not positive.
$T worley_pow$width($T x, $T y) {
    $T positive = 1.0 - step(x, $splat(0.0));
    return positive * pow(max(x, $splat(1e-30)), y * positive);
}

// x to an odd power.
$T worley_odd_pow$width($T x, $T y) {
    return sign(x) * pow(abs(x), y);
}

// Like atan(y, x), but 0 at the origin.
$T worley_angle$width($T y, $T x) {
    return atan2(y, x + step(abs(x) + abs(y), $splat(0.0)));
}

// Like normalize, but a zero vector stays zero.
$T worley_unit$width($T v) {
    return v / max(length(v), 1e-18);
}

$T worley_reflect$width($T v, $T normal) {
    return v - 2.0 * $dot(v, normal) * normal;
}

#end
vec2 worley_rotate2(vec2 v, float angle) {
    return cos(angle) * v + sin(angle) * vec2(-v.y, v.x);
}

vec3 worley_rotate3(vec3 v, float angle) {
    return vec3(worley_rotate2(v.xy, angle), v.z);
}

vec3 worley_rotate_about(vec3 v, vec3 axis, float angle) {
    vec3 unit = worley_unit3(axis);
    return mix(unit * dot(unit, v), v, cos(angle)) + cross(unit, v) * sin(angle);
}

// Another id for each n.
uint worley_reseed(uint id, int n) {
    return id + uint(n) * $reseed_stride;
}

// Each component is from -1 to 1.
vec3 worley_random_vector(uint id, int n) {
    int first = $vector_stream + 3 * n;
#if solid
    vec3 r = vec3(worley_random(id, first), worley_random(id, first + 1), worley_random(id, first + 2));
#else
    vec3 r = vec3(worley_random(id, first), worley_random(id, first + 1), 0.5);
#end
    return 2.0 * r - 1.0;
}

vec3 worley_random_direction(uint id, int n) {
    float angle = 6.2831855 * worley_random(id, $direction_stream + 2 * n);
#if solid
    float z = 2.0 * worley_random(id, $direction_stream + 2 * n + 1) - 1.0;
    return vec3(sqrt(1.0 - z * z) * vec2(cos(angle), sin(angle)), z);
#else
    return vec3(cos(angle), sin(angle), 0.0);
#end
}

// How far x has come from one stop of a ramp to the next.
float worley_along(float x, float start, float end) {
    return clamp((x - start) / (end - start), 0.0, 1.0);
}
