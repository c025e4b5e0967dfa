// A point, or in an orthographic view a direction, with a w of zero.
uniform vec4 eye;

in vec3 v_world;
in vec3 v_normal;
in vec3 v_place;
in vec4 v_tint;

layout(location = 0) out vec4 color;

// One on the lines of a honeycomb, and zero inside its cells.
float honeycomb(vec2 at) {
    const vec2 period = vec2(1.0, 1.7320508);
    vec2 a = mod(at, period) - 0.5 * period;
    vec2 b = mod(at + 0.5 * period, period) - 0.5 * period;
    vec2 from_middle = abs(dot(a, a) < dot(b, b) ? a : b);
    return smoothstep(0.41, 0.49, max(from_middle.x, dot(from_middle, 0.5 * period)));
}

void main() {
    float pressed = clamp(v_tint.a, 0.0, 1.0);
    float rim = pow(1.0 - min(abs(dot(normalize(v_normal), normalize(eye.xyz - eye.w * v_world))), 1.0), 2.5);
    vec3 place = normalize(v_place);
    vec3 side = abs(place);
    vec2 face = side.y >= max(side.x, side.z) ? place.xz : side.x > side.z ? place.zy : place.xy;
    float cells = honeycomb(5.5 * face);

    vec3 glow = mix(v_tint.rgb, vec3(0.8, 1.0, 1.0), smoothstep(0.25, 0.9, pressed));
    float at_rest = 0.03 + 0.42 * rim + 0.045 * cells;
    color = vec4(glow, min(at_rest + pressed * (0.42 + 0.5 * cells), 0.92));
}
