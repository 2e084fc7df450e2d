vec3 worley_to_srgb(vec3 light) {
    vec3 curved = 1.055 * pow(max(light, 1e-30), 0.41666667) - 0.055;
    return mix(12.92 * light, curved, step(0.0031308, light));
}

// A colour such as 0xFF8000u, in linear light.
vec3 worley_srgb(uint hex) {
    return worley_from_srgb(vec3(uvec3(hex >> 16u, (hex >> 8u) & 255u, hex & 255u)) / 255.0);
}

/// `shader/godot.rs` explains these three.

// Where Godot works in linear light, it turns the reference grey into 0.214.
bool worley_is_srgb() {
    return REFERENCE_GREY.y > 0.35;
}

// A colour from Godot, in linear light.
vec3 worley_color_in(vec3 given) {
    return worley_is_srgb() ? worley_from_srgb(given) : given;
}

// A colour in linear light, as Godot takes it.
vec3 worley_color_out(vec3 light) {
    return worley_is_srgb() ? worley_to_srgb(light) : light;
}
