// Each pass adds one sample to every pixel's mean.

uniform highp sampler2D stage_mean, stage_finish;
uniform float stage_weight, stage_phase, stage_step;
uniform vec2 stage_middle;
layout(location = 0) out vec4 stage_next_mean;
layout(location = 1) out vec4 stage_next_finish;

// From the middle of the stage, with y down as in an image.
vec2 stage_offset() {
    return (gl_FragCoord.xy - stage_middle) * vec2(stage_step, -stage_step);
}

vec4 stage_blend(highp sampler2D mean, vec4 value) {
    value = mix(value, vec4(0.0), isnan(value));
    return stage_weight < 1.0 ? mix(texelFetch(mean, ivec2(gl_FragCoord.xy), 0), value, stage_weight) : value;
}

void stage_add(vec4 value, vec3 finish) {
    stage_next_mean = stage_blend(stage_mean, value);
    stage_next_finish = stage_blend(stage_finish, vec4(finish, 0.0));
}
