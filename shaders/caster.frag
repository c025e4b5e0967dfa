// What a section has cut away casts no shadow.
uniform vec4 section;

in vec3 v_world;

void main() {
    if (dot(section.xyz, v_world) > section.w) discard;
}
