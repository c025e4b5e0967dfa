uniform mat4 clip_from_world;

in vec3 position;
// Zero for a surface that is not lit.
in vec3 normal;
in vec4 tint;
// Only for a skin that is in its own material.
in vec2 uv;

out vec2 v_uv;
out vec3 v_world;
out vec3 v_normal;
out vec4 v_tint;

void main() {
    v_world = position;
    v_normal = normal;
    v_tint = tint;
    // three-d uploads a picture with its top row last.
    v_uv = vec2(uv.x, 1.0 - uv.y);
    gl_Position = clip_from_world * vec4(position, 1.0);
}
