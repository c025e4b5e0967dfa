uniform float opacity;

in vec2 v_along_across;
flat in vec3 v_length_radii;
flat in vec4 v_tint;

layout(location = 0) out vec4 color;

void main() {
    float len = v_length_radii.x;
    float along = clamp(v_along_across.x, 0.0, len);
    float radius = mix(v_length_radii.y, v_length_radii.z, len > 1e-3 ? along / len : 0.0);
    float outside = length(v_along_across - vec2(along, 0.0)) - radius;
    // An arrowhead is cut square at its base, unless it is seen end on.
    if (v_length_radii.z == 0.0 && len > v_length_radii.y) outside = max(outside, -v_along_across.x);
    color = vec4(v_tint.rgb, v_tint.a * opacity * clamp(0.5 - outside, 0.0, 1.0));
}
