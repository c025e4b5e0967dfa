uniform mat4 clip_from_world;
uniform mat4 world_from_body;

in vec3 position;

out vec3 v_world;

void main() {
    v_world = (world_from_body * vec4(position, 1.0)).xyz;
    gl_Position = clip_from_world * vec4(v_world, 1.0);
}
