uniform mat4 clip_from_world;
uniform mat4 world_from_body;

in vec3 position;
in vec3 normal;
// Zero along each edge of the triangle that is a crease, and at least one elsewhere.
in vec3 crease;
in vec3 albedo;
// Only for a mesh that is in its own material.
in vec2 uv;
in vec3 tint;

out vec3 v_tint;
out vec2 v_uv;
out vec3 v_world;
out vec3 v_body;
out vec3 v_crease;
flat out vec3 v_albedo;
flat out vec3 v_normal;
flat out vec3 v_body_normal;

void main() {
    v_world = (world_from_body * vec4(position, 1.0)).xyz;
    v_body = position;
    v_crease = crease;
    v_normal = mat3(world_from_body) * normal;
    v_body_normal = normal;
    // three-d uploads a picture with its top row last.
    v_uv = vec2(uv.x, 1.0 - uv.y);
    v_tint = tint;
    v_albedo = albedo;
    gl_Position = clip_from_world * vec4(v_world, 1.0);
}
