uniform vec2 stage_centre;

void main() {
    // Wrapped, so that a recipe that does not tile shows its seams.
    Surface surface = stage_surface(fract(stage_centre + stage_offset()));
    vec4 finish = vec4(surface.roughness, surface.metal, surface.ao, surface.alpha);
    // Colours count as much as they are opaque, so that clear parts leave no fringe.
    stage_add(vec4(surface.alpha * surface.color, surface.height), finish, surface.alpha * surface.emission);
}
