uniform mat3 normalMatrix;
in vec3 stage_position, stage_normal;

// Tiles for each unit of the mesh, whose radius is 1.
const float STAGE_SCALE = 0.7;

void main() {
    vec3 p = 0.5 + STAGE_SCALE * stage_position, across = dFdx(p), up = dFdy(p);
    // A file's triangles may wind either way, so the side that is seen is the outside.
    vec3 normal = normalize(stage_normal);
    normal *= dot(normal, cross(across, up)) < 0.0 ? -1.0 : 1.0;

    Surface surface = stage_surface(p, normal, stage_blur * across, stage_blur * up);
    surface.normal = normalize(normalMatrix * surface.normal);
    stage_add(surface.alpha * vec4(stage_shade(surface), 1.0));
}
