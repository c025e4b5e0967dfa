// A point, or in an orthographic view a direction, with a w of zero.
uniform vec4 eye;
uniform vec3 albedo;
uniform int is_rock;
// Whether it is in its own material, and not the plain albedo.
uniform int is_covered;
uniform sampler2D picture;
// There is a hole where the picture's alpha is under this.
uniform float cutoff;
uniform vec3 haze;
// The actor's centre and radius, and the point that it stands on.
uniform vec4 subject;
uniform vec3 subject_base;
// The hole: its radius at the actor's distance, its softness and its strength. With a radius
// below zero, nothing at all is cut away.
uniform vec3 cutaway;
// A plane, as its normal and its distance from the origin. What is in front of it is left out.
uniform vec4 section;
// The lowest and highest point of the level.
uniform vec2 heights;
uniform float pixels_per_point;

in vec3 v_tint;
in vec2 v_uv;
in vec3 v_world;
in vec3 v_body;
in vec3 v_crease;
flat in vec3 v_normal;
flat in vec3 v_body_normal;

layout(location = 0) out vec4 color;

const vec3 CUT_EDGE = vec3(0.78, 0.7, 0.56);

vec3 to_eye(vec3 from) {
    return eye.xyz - eye.w * from;
}

// An 8 by 8 ordered dither: the bits of x ^ y and y, interleaved and reversed.
float dither_threshold() {
    ivec2 cell = ivec2(gl_FragCoord.xy / max(1.0, floor(pixels_per_point))) & 7;
    int mixed = cell.x ^ cell.y;
    int rank = (mixed & 1) << 5 | (cell.y & 1) << 4 | (mixed & 2) << 2 | (cell.y & 2) << 1
        | (mixed & 4) >> 1 | (cell.y & 4) >> 2;
    return (float(rank) + 0.5) / 64.0;
}

// How much of this surface to remove, from 0 to 1.
float cut(bool from_behind) {
    // Only a plane with the camera on one side and the actor on the other can hide the actor.
    bool separates = dot(v_normal, to_eye(v_world)) * dot(v_normal, subject.xyz - v_world) < 0.0;
    // A cave winds, so all of its outside goes, and leaves a trough to look into.
    if (cutaway.x < 0.0 || !(separates || from_behind && is_rock == 1)) return 0.0;
    // The outside of a room's shell goes altogether, like the front of a doll's house.
    if (from_behind) return 1.0;
    if (cutaway.x == 0.0) return 0.0;

        vec3 sight = -to_eye(subject.xyz);
    float beyond_actor = dot(v_world - subject.xyz, normalize(sight));
    float perspective = max(1.0 + eye.w * beyond_actor / length(sight), 1e-3);
    float off_axis = length(v_world - subject.xyz - normalize(sight) * beyond_actor) / perspective;
return cutaway.z * (1.0 - smoothstep(min(1.0 - cutaway.y, 0.999) * cutaway.x, cutaway.x, off_axis))
        * (1.0 - smoothstep(0.0, subject.w, beyond_actor));
}

float grid(vec2 at, float spacing) {
    vec2 cell = at / spacing;
    vec2 per_pixel = max(fwidth(cell), 1e-6) * pixels_per_point;
    vec2 line = 1.0 - min(abs(fract(cell + 0.5) - 0.5) / per_pixel, 1.0);
    // Lines closer together than a few pixels would only shimmer.
    line *= 1.0 - smoothstep(0.05, 0.25, per_pixel);
    return max(line.x, line.y);
}

float speckle(vec3 cell) {
    uvec3 bits = uvec3(ivec3(cell) + 65536) * uvec3(73856093u, 19349663u, 83492791u);
    uint mixed = (bits.x ^ bits.y ^ bits.z) * 2654435761u;
    return float((mixed ^ mixed >> 15) & 1023u) / 1023.0;
}

// The speckle of whole coordinates, eased between them.
float mottle(vec3 at) {
    vec3 along = smoothstep(0.0, 1.0, fract(at));
    float sum = 0.0;
    for (int index = 0; index < 8; index++) {
        vec3 corner = vec3(index & 1, index >> 1 & 1, index >> 2);
        vec3 weight = mix(1.0 - along, along, corner);
        sum += weight.x * weight.y * weight.z * speckle(floor(at) + corner);
    }
    return sum;
}

// Beds of warmer and cooler stone, with grit, and dust on whatever faces up.
vec3 stone(vec3 normal) {
    float bed = mottle(v_body * vec3(0.05, 0.9, 0.05));
    vec3 tint = mix(vec3(0.82, 0.86, 0.92), vec3(1.14, 1.0, 0.88), bed);
    float dust = 0.5 * smoothstep(0.6, 0.95, normal.y);
    return albedo * mix(tint, vec3(1.05, 1.05, 1.0), dust) * (0.86 + 0.24 * mottle(2.3 * v_body));
}

// White comes down to a mid grey and black up off the sky, so that shapes stand out on any material.
vec3 subdued(vec3 base) {
    return 0.05 + base / (1.0 + 1.1 * max(base.r, max(base.g, base.b)));
}

void main() {
    vec3 facing = abs(v_body_normal);
    vec2 planar = facing.y >= max(facing.x, facing.z) ? v_body.xz : facing.x > facing.z ? v_body.zy : v_body.xy;
    float lines = max(0.55 * grid(planar, 1.0), grid(planar, 10.0));
    vec3 to_crease = v_crease / (max(fwidth(v_crease), 1e-6) * pixels_per_point);
    float edge = 1.0 - smoothstep(0.4, 1.3, min(to_crease.x, min(to_crease.y, to_crease.z)));
    if (is_rock == 1) {
        lines = 0.0;
        edge = 0.0;
    }

    float past_section = dot(section.xyz, v_world) - section.w;
    float section_rim = 2.5 * pixels_per_point * fwidth(past_section);
    if (past_section > 0.0) discard;
    if (past_section > -section_rim) {
        color = vec4(CUT_EDGE, 1.0);
        return;
    }

    vec3 base = albedo;
    if (is_covered == 1) {
        vec4 texel = texture(picture, v_uv);
        // A grate keeps its outline, since its holes are as solid as its bars.
        if (texel.a < cutoff && edge < 0.6) discard;
        base = subdued(v_tint * texel.rgb);
    }

    bool from_behind = dot(v_normal, to_eye(v_world)) < 0.0;
    if (cut(from_behind) > dither_threshold()) {
        // The outline stays, and the grid underfoot, so that what was removed can be made out.
        bool underfoot = distance(v_world, subject_base) < 2.0 * subject.w;
        if (edge < 0.6 && !(underfoot && lines > 0.3)) discard;
        color = vec4(albedo * 1.15, 1.0);
        return;
    }

    vec3 normal = from_behind ? -v_normal : v_normal;
    // Each of the six axis directions gets its own brightness, so that every corner reads.
    float light = 0.72 + 0.24 * normal.y + 0.1 * abs(normal.y) + 0.11 * normal.z + 0.05 * normal.x
        - 0.13 * abs(normal.x) + 0.1 * dot(normal, normalize(to_eye(v_world)));
    float contact = 1.0 - 0.4 * (1.0 - smoothstep(0.0, 0.8 * subject.w, distance(v_world, subject_base)));
    // Higher is lighter, or a platform would vanish against the floor below it.
    float altitude = mix(0.8, 1.2, clamp((v_world.y - heights.x) / (heights.y - heights.x), 0.0, 1.0));
    vec3 shade = base * light * contact * mix(1.0, altitude, max(normal.y, 0.0)) + 0.06 * lines + 0.15 * edge;
    if (is_rock == 1) {
        float sun = max(dot(normal, normalize(vec3(0.5, 0.75, 0.42))), 0.0);
        float fill = max(dot(normal, normalize(vec3(-0.8, 0.15, 0.5))), 0.0);
        float seen = dot(normal, normalize(to_eye(v_world)));
        shade = stone(normal) * contact * altitude * altitude * (0.22 + 0.5 * sun + 0.34 * fill + 0.34 * seen);
    }

    // Haze starts behind the actor, so that depth reads at any zoom.
    float focus = length(to_eye(subject.xyz));
    float fog = eye.w * smoothstep(focus, 4.0 * focus + 40.0, length(to_eye(v_world)));
    color = vec4(mix(shade, haze, 0.75 * fog), 1.0);
}
