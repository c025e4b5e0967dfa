uniform sampler2D picture;

in vec2 v_uv;

layout(location = 0) out vec4 color;

void main() {
    color = vec4(texture(picture, v_uv).rgb, 1.0);
}
