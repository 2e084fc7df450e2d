/// The lighting of `worley-bake/src/light.rs`, with a lamp that can move.

// A surface seen from +z, under an even sky and a lamp in the direction `lamp`. Level ground keeps its colour.
vec3 worley_shade(vec3 color, vec3 normal, float roughness, float metal, float ao, vec3 lamp) {
    float direct = 0.7 / max(lamp.z, 0.64) * max(dot(normal, lamp), 0.0);
    float sky = 0.3 * (0.5 + 0.5 * normal.z) * ao;

    // A GGX highlight. On a smoother surface it would be smaller than a pixel.
    float cosine = max(dot(normal, worley_unit(lamp + vec3(0.0, 0.0, 1.0))), 0.0);
    float width = pow(max(roughness, 0.25), 4.0);
    float falloff = cosine * cosine * (width - 1.0) + 1.0;
    float gloss = direct * width / (4.0 * falloff * falloff);

    // A metal's highlight takes its colour. The quotients roll off what would clip.
    float tinted = metal * gloss;
    float white = (1.0 - metal) * 0.04 * gloss;
    return color * (sky + direct + tinted / (1.0 + 0.5 * tinted)) + white / (1.0 + white);
}
