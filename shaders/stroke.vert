// Each instance is a segment with round ends and a width in points at each end. That one shape
// is also a dot (no length) and an arrowhead (no width at its tip).
uniform mat4 clip_from_world;
uniform vec2 viewport;
uniform float pixels_per_point;

in vec2 corner;
in vec4 start;
in vec4 end;
in vec4 tint;

out vec2 v_along_across;
flat out vec3 v_length_radii;
flat out vec4 v_tint;

void main() {
    vec4 a = clip_from_world * vec4(start.xyz, 1.0);
    vec4 b = clip_from_world * vec4(end.xyz, 1.0);
    float a_depth = a.z + a.w;
    float b_depth = b.z + b.w;
    if (a_depth <= 0.0 && b_depth <= 0.0) {
        gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
        return;
    }
    vec4 at_near_plane = mix(a, b, a_depth / (a_depth - b_depth));
    if (a_depth < 0.0) a = at_near_plane;
    if (b_depth < 0.0) b = at_near_plane;

    vec2 a_pixel = a.xy / a.w * viewport * 0.5;
    vec2 b_pixel = b.xy / b.w * viewport * 0.5;
    float len = distance(a_pixel, b_pixel);
    vec2 along = len > 1e-3 ? (b_pixel - a_pixel) / len : vec2(1.0, 0.0);
    vec2 radii = vec2(start.w, end.w) * 0.5 * pixels_per_point;
    float margin = max(radii.x, radii.y) + 1.0;

    v_along_across = vec2(mix(-margin, len + margin, corner.x), corner.y * margin);
    v_length_radii = vec3(len, radii);
    v_tint = tint;
    vec2 pixel = a_pixel + along * v_along_across.x + vec2(-along.y, along.x) * v_along_across.y;
    gl_Position = vec4(pixel / (viewport * 0.5), mix(a.z / a.w, b.z / b.w, corner.x), 1.0);
}
