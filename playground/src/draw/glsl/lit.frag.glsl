void main() {
    vec2 pixel = vec2(stage_blur * stage_step, 0.0);
    Surface surface = stage_surface(stage_in_tile(), vec3(0.0, 0.0, 1.0), pixel.xy, pixel.yx);
    stage_add(surface.alpha * vec4(stage_shade(surface), 1.0));
}
