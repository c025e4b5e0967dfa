// The solid shader's vertices for a ghost, whose triangles are made once and placed here.
uniform mat4 clip_from_world;
// A point, or in an orthographic view a direction, with a w of zero.
uniform vec4 eye;
uniform vec3 offset;
// The share of its distance from the eye that it is moved away by.
uniform float set_back;
uniform vec4 tint;

in vec3 position;
in vec3 normal;

out vec2 v_uv;
out vec3 v_world;
out vec3 v_normal;
out vec4 v_tint;

void main() {
    vec3 placed = position + offset;
    v_world = placed - set_back * (eye.xyz - eye.w * placed);
    v_normal = normal;
    v_tint = tint;
    v_uv = vec2(0.0);
    gl_Position = clip_from_world * vec4(v_world, 1.0);
}
