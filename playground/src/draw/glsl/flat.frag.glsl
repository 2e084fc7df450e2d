void main() {
    Surface surface = stage_surface(stage_in_tile(), vec3(0.0, 0.0, 1.0), vec2(0.0), vec2(0.0));
    vec4 finish = vec4(surface.roughness, surface.metal, surface.ao, surface.alpha);
    // Colours count as much as they are opaque, so that clear parts leave no fringe.
    stage_add(vec4(surface.alpha * surface.color, surface.height), finish, surface.alpha * surface.emission);
}
