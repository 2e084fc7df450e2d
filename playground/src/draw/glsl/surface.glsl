// A look at one place, under the export's own lighting.

struct Surface {
    vec3 color, emission;
    float height, roughness, metal, ao, alpha;
    vec3 normal;
};

uniform vec3 stage_lamp;
uniform float stage_light;
uniform bool stage_glows;

vec3 stage_shade(Surface it) {
    vec3 lit = worley_shade(it.color, it.normal, it.roughness, it.metal, it.ao, stage_lamp);
    // Only what the emission has over the colour, so that light which is in both shows once.
    return mix(it.color, lit, stage_light) + (stage_glows ? max(it.emission - it.color, 0.0) : vec3(0.0));
}
