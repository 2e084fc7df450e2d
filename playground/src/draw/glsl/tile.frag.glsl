uniform vec2 stage_centre;

void main() {
    // Wrapped, so that a recipe that does not tile shows its seams.
    Surface surface = stage_surface(fract(stage_centre + stage_offset()));
    stage_add(vec4(surface.color, surface.height), vec3(surface.roughness, surface.metal, surface.ao));
}
