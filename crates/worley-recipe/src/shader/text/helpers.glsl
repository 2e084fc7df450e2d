vec3 worley_from_srgb(vec3 c) {
    return mix(c / 12.92, pow(abs(c + 0.055) / 1.055, vec3(2.4)), step(vec3(0.04045), c));
}

vec3 worley_to_srgb(vec3 light) {
    vec3 curved = 1.055 * pow(max(light, vec3(1e-30)), vec3(1.0 / 2.4)) - 0.055;
    return mix(12.92 * light, curved, step(vec3(0.0031308), light));
}

// A colour such as 0xFF8000u, in linear light.
vec3 worley_srgb(uint hex) {
    return worley_from_srgb(vec3(uvec3(hex >> 16u, (hex >> 8u) & 255u, hex & 255u)) / 255.0);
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

// The floor, kept within the range of an int. 2147483520 is the last float in that range.
int worley_whole(float x) {
    return choose(x > 2147483520.0, 2147483647, int(clamp(floor(x), -2147483648.0, 2147483520.0)));
}

// Another id for each n.
uint worley_reseed(uint id, int n) {
    return id + uint(n) * $reseed_stride;
}

// Random number first + stride * floor(n), which is added up in floats as on the CPU.
float worley_random_from(uint id, float n, float stride, float first) {
    return worley_random(id, worley_whole(floor(n) * stride + first));
}

// Each component is from -1 to 1.
vec3 worley_random_vector(uint id, float n) {
    vec3 r = vec3(0.5);
    r.$axis = worley_random_from(id, n, 3.0, $vector_stream + $index); @*axes
    return 2.0 * r - 1.0;
}

vec3 worley_random_direction(uint id, float n) {
    float angle = 6.2831855 * worley_random_from(id, n, 2.0, $direction_stream);
#if solid
    float z = 2.0 * worley_random_from(id, n, 2.0, $direction_stream + 1.0) - 1.0;
    return vec3(sqrt(1.0 - z * z) * vec2(cos(angle), sin(angle)), z);
#else
    return vec3(cos(angle), sin(angle), 0.0);
#end
}

// How far x has come from one stop of a ramp to the next.
float worley_along(float x, float start, float end) {
    return clamp((x - start) / (end - start), 0.0, 1.0);
}
