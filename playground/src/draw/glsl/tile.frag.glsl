uniform vec2 stage_centre;

void main() {
    // Wrapped, so that a recipe that does not tile shows its seams.
    Surface surface = stage_surface(fract(stage_centre + stage_offset()));
    vec3 finish = vec3(surface.roughness, surface.metal, surface.ao);
    stage_add(vec4(surface.color, surface.height), finish, surface.emission);
}
