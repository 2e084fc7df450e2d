/// Shadertoy turns a picture upside down as it loads it, and neither it nor every renderer of
/// Godot's decodes sRGB.
inline vec4 worley_texel(const image picture, const bool srgb, int x, int y) {
    vec4 stored = texel(picture, ivec2(x, SHADERTOY ? image_size(picture).y - 1 - y : y));
    if (srgb) {
        return vec4(SHADERTOY ? worley_from_srgb(stored.xyz) : worley_color_in(stored.xyz), stored.w);
    }
    return stored;
}

/// `mix` may give a hair more than two equal texels, which could tip a density into the next level.
inline vec4 worley_between(vec4 first, vec4 second, float t, int texels, const bool slope) {
    return slope ? (second - first) * float(texels) : first + (second - first) * t;
}

// Blends four texels as the CPU does. A sampler would round their weights to 8 bits.
vec4 worley_sample(const image picture, const bool srgb, const bool clamped, const bool slope_x,
        const bool slope_y, vec2 p) {
    ivec2 size = image_size(picture);
    vec2 at = (clamped ? clamp(p, 0.0, 1.0) : fract(p)) * vec2(size) - 0.5;
    vec2 t = fract(at);
    ivec2 low = ivec2(floor(at));
    ivec2 high = clamped ? min(low + 1, size - 1) : low + 1 - size * max(low + 2 - size, 0);
    low = clamped ? max(low, 0) : low - size * min(low, 0);
    vec4 above = worley_between(worley_texel(picture, srgb, low.x, low.y),
        worley_texel(picture, srgb, high.x, low.y), t.x, size.x, slope_x);
    vec4 below = worley_between(worley_texel(picture, srgb, low.x, high.y),
        worley_texel(picture, srgb, high.x, high.y), t.x, size.x, slope_x);
    return worley_between(above, below, t.y, size.y, slope_y);
}
