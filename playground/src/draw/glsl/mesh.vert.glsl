uniform mat4 modelViewMatrix, projectionMatrix;
in vec3 position, normal;
out vec3 stage_position, stage_normal;

void main() {
    stage_position = position;
    stage_normal = normal;
    gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
}
