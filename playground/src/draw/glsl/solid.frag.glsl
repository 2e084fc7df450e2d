uniform float stage_relief;
in vec3 stage_position, stage_seen, stage_normal;

// Tiles for each unit of the mesh, whose radius is 1.
const float STAGE_SCALE = 0.7;

void main() {
    Surface surface = stage_surface(0.5 + STAGE_SCALE * stage_position);
    vec3 normal = normalize(stage_normal);
    // A file's triangles may wind either way, so the side that is seen is the outside.
    vec3 across = dFdx(stage_seen), up = dFdy(stage_seen);
    normal *= dot(normal, cross(across, up)) < 0.0 ? -1.0 : 1.0;

    // Tilts the normal by the height's slope along the surface, which needs no UVs.
    vec3 right = cross(up, normal), above = cross(normal, across);
    vec3 slope = (dFdx(surface.height) * right + dFdy(surface.height) * above) / dot(across, right);
    normal = normalize(normal - stage_relief / STAGE_SCALE * slope);
    stage_add(surface.alpha * vec4(stage_shade(surface, normal) + stage_glow(surface), 1.0));
}
