// The lighting of crates/worley-bake/src/light.rs, with a lamp that moves.

struct Surface {
    vec3 color, emission;
    float height, roughness, metal, ao, alpha;
};

uniform vec3 stage_lamp;
uniform float stage_light;
uniform bool stage_glows;

// What the emission has over the unlit colour, so that light which is in both shows once.
vec3 stage_glow(Surface surface) {
    return stage_glows ? max(surface.emission - surface.color, 0.0) : vec3(0.0);
}

vec3 stage_shade(Surface surface, vec3 normal) {
    float lamp = 0.7 / max(stage_lamp.z, 0.64) * max(dot(normal, stage_lamp), 0.0);
    float sky = 0.3 * (0.5 + 0.5 * normal.z) * surface.ao;
    float cosine = max(dot(normal, normalize(stage_lamp + vec3(0.0, 0.0, 1.0))), 0.0);
    float width = pow(max(surface.roughness, 0.25), 4.0);
    float falloff = cosine * cosine * (width - 1.0) + 1.0;
    float gloss = lamp * width / (4.0 * falloff * falloff);
    float tinted = surface.metal * gloss;
    float white = (1.0 - surface.metal) * 0.04 * gloss;
    vec3 lit = surface.color * (sky + lamp + tinted / (1.0 + 0.5 * tinted)) + white / (1.0 + white);
    return mix(surface.color, lit, stage_light);
}
