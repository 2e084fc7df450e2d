uniform mat4 modelViewMatrix, projectionMatrix;
uniform mat3 normalMatrix;
in vec3 position, normal;
out vec3 stage_position, stage_seen, stage_normal;

void main() {
    stage_position = position;
    stage_seen = (modelViewMatrix * vec4(position, 1.0)).xyz;
    stage_normal = normalMatrix * normal;
    gl_Position = projectionMatrix * vec4(stage_seen, 1.0);
}
