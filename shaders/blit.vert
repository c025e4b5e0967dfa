// From 0 to 1 across, and from -1 to 1 up.
in vec2 corner;

out vec2 v_uv;

void main() {
    v_uv = vec2(corner.x, 0.5 + 0.5 * corner.y);
    gl_Position = vec4(v_uv * 2.0 - 1.0, 0.0, 1.0);
}
