// Each pass adds one sample to every pixel's mean.

uniform highp sampler2D stage_mean, stage_finish, stage_emission;
uniform float stage_weight, stage_phase, stage_step;
uniform float stage_blur; // The share of a pixel's width that this sample stands for
uniform vec2 stage_middle, stage_centre;
uniform bool stage_is_endless;
layout(location = 0) out vec4 stage_next_mean;
layout(location = 1) out vec4 stage_next_finish;
layout(location = 2) out vec4 stage_next_emission;

// From the middle of the stage, with y down as in an image.
vec2 stage_offset() {
    return (gl_FragCoord.xy - stage_middle) * vec2(stage_step, -stage_step);
}

// Wrapped, so that a recipe that does not tile shows its seams.
vec2 stage_in_tile() {
    vec2 p = stage_centre + stage_offset();
    return stage_is_endless ? p : fract(p);
}

vec4 stage_blend(highp sampler2D mean, vec4 value) {
    value = mix(value, vec4(0.0), isnan(value));
    return stage_weight < 1.0 ? mix(texelFetch(mean, ivec2(gl_FragCoord.xy), 0), value, stage_weight) : value;
}

void stage_add(vec4 value, vec4 finish, vec3 emission) {
    stage_next_mean = stage_blend(stage_mean, value);
    stage_next_finish = stage_blend(stage_finish, finish);
    stage_next_emission = stage_blend(stage_emission, vec4(emission, 0.0));
}

void stage_add(vec4 value) {
    stage_add(value, vec4(0.0, 0.0, 0.0, 1.0), vec3(0.0));
}
