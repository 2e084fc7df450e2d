// Turns the means into pixels.

uniform highp sampler2D stage_mean, stage_finish, stage_emission;
uniform float stage_depth; // Of a height of 1, in pixels
uniform bool stage_is_color, stage_is_shaded, stage_shows_normal;
out vec4 pixel;

vec3 srgb(vec3 linear) {
    linear = clamp(linear, 0.0, 1.0);
    return mix(12.92 * linear, 1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, linear));
}

// The flat previews show what is baked, and the baker takes slopes between pixels. Unlike the
// shader's normal, that shows a sheer step.
float descent(ivec2 at, ivec2 along) {
    ivec2 from = max(at - along, 0), to = min(at + along, textureSize(stage_mean, 0) - 1);
    float fall = texelFetch(stage_mean, from, 0).a - texelFetch(stage_mean, to, 0).a;
    return stage_depth * fall / max(length(vec2(to - from)), 1.0);
}

void main() {
    ivec2 at = ivec2(gl_FragCoord.xy);
    vec4 mean = texelFetch(stage_mean, at, 0);
    if (stage_is_shaded) {
        // Here alpha is how much of the pixel the surface covers.
        pixel = vec4(srgb(mean.rgb / max(mean.a, 1e-6)), 1.0) * mean.a;
        return;
    }
    vec4 finish = texelFetch(stage_finish, at, 0);
    float weight = max(finish.a, 1e-6);
    vec3 color = mean.rgb / weight, emission = texelFetch(stage_emission, at, 0).rgb / weight;
    vec3 normal = normalize(vec3(descent(at, ivec2(1, 0)), descent(at, ivec2(0, 1)), 1.0));
    Surface surface = Surface(color, emission, mean.a, finish.x, finish.y, finish.z, finish.a, normal);
    color = stage_shows_normal ? 0.5 + 0.5 * normal : stage_shade(surface);
    pixel = vec4(stage_is_color ? srgb(color) : color, 1.0) * surface.alpha;
}
