// A point, or in an orthographic view a direction, with a w of zero.
uniform vec4 eye;
uniform float opacity;
uniform sampler2D picture;
// There is a hole where the picture's alpha is under this.
uniform float cutoff;

in vec2 v_uv;
in vec3 v_world;
in vec3 v_normal;
in vec4 v_tint;

layout(location = 0) out vec4 color;

void main() {
    vec4 texel = texture(picture, v_uv);
    if (texel.a < cutoff) discard;
    vec3 shade = v_tint.rgb * texel.rgb;
    if (dot(v_normal, v_normal) > 0.01) {
        vec3 normal = normalize(v_normal);
        vec3 to_eye = normalize(eye.xyz - eye.w * v_world);
        vec3 to_sun = normalize(vec3(0.45, 0.7, 0.55));
        float glint = pow(max(dot(normal, normalize(to_eye + to_sun)), 0.0), 40.0);
        shade = shade * (0.48 + 0.12 * dot(normal, to_sun) + 0.38 * abs(dot(normal, to_eye))) + 0.2 * glint;
    }
    // Alpha above 1 is emission, which takes the place of the lighting.
    float glow = max(v_tint.a - 1.0, 0.0);
    shade = mix(shade, 0.3 * shade + 1.2 * v_tint.rgb + 0.16, glow);
    color = vec4(shade, min(v_tint.a, 1.0) * opacity);
}
