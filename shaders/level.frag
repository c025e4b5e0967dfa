// A point, or in an orthographic view a direction, with a w of zero.
uniform vec4 eye;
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
uniform vec3 subject_up;
uniform int is_game_camera;
// The hole: its radius at the actor's distance, its softness and its strength. With a radius
// below zero, nothing at all is cut away.
uniform vec3 cutaway;
// A plane, as its normal and its distance from the origin. What is in front of it is left out.
uniform vec4 section;
// The lowest and highest point of the level.
uniform vec2 heights;
uniform float pixels_per_point;
uniform int has_shadows;
// The way to the sun, and how many metres a pixel of its depth picture covers.
uniform vec4 sun;
uniform mat4 sun_from_world;
uniform sampler2D sun_depths;
uniform mat4 world_from_clip;
uniform sampler2D eye_depths;
uniform vec2 viewport;

in vec3 v_tint;
in vec2 v_uv;
in vec3 v_world;
in vec3 v_body;
in vec3 v_crease;
flat in vec3 v_albedo;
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

// How far outside the cutaway this point is, as a share of the hole's size. Below zero, it is inside.
float outside_cut(bool from_behind) {
    // Only a plane with the camera on one side and the actor on the other can hide the actor.
    bool separates = dot(v_normal, to_eye(v_world)) * dot(v_normal, subject.xyz - v_world) < 0.0;
    // A cave winds, so all of its outside goes, and leaves a trough to look into.
    if (cutaway.x < 0.0 || !(separates || from_behind && is_rock == 1)) return 9.0;

    // The outside of a room's shell goes altogether, like the front of a doll's house.
    float outside = -9.0;
    if (!from_behind) {
        if (cutaway.x == 0.0) return 9.0;
        vec3 sight = -to_eye(subject.xyz);
        float beyond_actor = dot(v_world - subject.xyz, normalize(sight));
        float perspective = max(1.0 + eye.w * beyond_actor / length(sight), 1e-3);
        float off_axis = length(v_world - subject.xyz - normalize(sight) * beyond_actor) / perspective;
        outside = max(off_axis / cutaway.x - 1.0, beyond_actor / subject.w - 0.5);
    }

    // What the actor stands on stays, or it would stand on nothing.
    bool is_underfoot = abs(dot(v_normal, subject_base - v_world)) < 0.15 * subject.w
        && abs(dot(v_normal, subject_up)) > 0.5;
    if (is_underfoot && is_game_camera == 0) {
        outside = max(outside, 1.0 - distance(v_world, subject_base) / (1.3 * subject.w));
    }
    return outside;
}

// How much of the sun this point sees, from 0 to 1.
float sunlit(vec3 normal) {
    // A surface must not shade itself, so it is looked up from a little way off.
    vec3 seen = (sun_from_world * vec4(v_world + normal * 2.5 * sun.w, 1.0)).xyz * 0.5 + 0.5;
    float inside = 1.0 - smoothstep(0.42, 0.49, max(abs(seen.x - 0.5), abs(seen.y - 0.5)));
    if (inside == 0.0 || seen.z >= 1.0) return 1.0;
    vec2 pixel = seen.xy * vec2(textureSize(sun_depths, 0));
    vec2 within = fract(pixel);
    float lit = 0.0;
    for (int index = 0; index < 9; index++) {
        ivec2 offset = ivec2(index % 3, index / 3) - 1;
        vec2 weight = min(1.5 - abs(vec2(offset) + 0.5 - within), 1.0);
        lit += weight.x * weight.y * step(seen.z, texelFetch(sun_depths, ivec2(pixel) + offset, 0).r);
    }
    return mix(1.0, lit / 4.0, inside);
}

// How much of the sky is not blocked by what is near, from 0 to 1: ambient occlusion.
float openness(vec3 normal, float metres_per_pixel) {
    const int SAMPLES = 10;
    vec2 size = vec2(textureSize(eye_depths, 0));
    float pixels = clamp(0.9 / metres_per_pixel, 0.012 * viewport.y, 0.05 * viewport.y);
    float reach = pixels * metres_per_pixel;
    // Neighbours turn the spiral differently, or its rings would show.
    ivec2 cell = ivec2(gl_FragCoord.xy) & 1;
    float turn = 1.5708 * float(cell.x * 2 + (cell.x ^ cell.y));
    float blocked = 0.0;
    for (int index = 0; index < SAMPLES; index++) {
        float angle = turn + 2.39996 * float(index);
        vec2 offset = vec2(cos(angle), sin(angle)) * pixels * (float(index) + 0.7) / float(SAMPLES);
        vec2 texel = clamp(floor((gl_FragCoord.xy + offset) / viewport * size), vec2(0.0), size - 1.0);
        float depth = texelFetch(eye_depths, ivec2(texel), 0).r;
        vec4 other = world_from_clip * vec4(vec3((texel + 0.5) / size, depth) * 2.0 - 1.0, 1.0);
        vec3 apart = other.xyz / other.w - v_world;
        float rise = dot(apart, normal) / (length(apart) + 0.15 * reach);
        blocked += max(rise - 0.12, 0.0) * (1.0 - smoothstep(reach, 2.5 * reach, length(apart)));
    }
    return 1.0 - min(1.25 * blocked / float(SAMPLES), 0.5);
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
    return v_albedo * mix(tint, vec3(1.05, 1.05, 1.0), dust) * (0.86 + 0.24 * mottle(2.3 * v_body));
}

// White comes down to a mid grey and black up off the sky, so that shapes stand out on any material.
vec3 subdued(vec3 base) {
    return 0.05 + base / (1.0 + 1.1 * max(base.r, max(base.g, base.b)));
}

void main() {
    bool from_behind = dot(v_normal, to_eye(v_world)) < 0.0;
    float past_section = dot(section.xyz, v_world) - section.w;
    float outside = outside_cut(from_behind);
#ifdef DEPTH_ONLY
    if (past_section > 0.0 || outside < 0.0) discard;
    color = vec4(1.0);
#else
    // All that compares neighbouring pixels comes before any is discarded.
    vec3 facing = abs(v_body_normal);
    vec2 planar = facing.y >= max(facing.x, facing.z) ? v_body.xz : facing.x > facing.z ? v_body.zy : v_body.xy;
    float lines = max(0.55 * grid(planar, 1.0), grid(planar, 10.0));
    float ribs = grid(v_body.zz, 7.0);
    vec3 to_crease = v_crease / (max(fwidth(v_crease), 1e-6) * pixels_per_point);
    float edge = 1.0 - smoothstep(0.4, 1.3, min(to_crease.x, min(to_crease.y, to_crease.z)));
    float metres_per_pixel = min(length(dFdx(v_world)), length(dFdy(v_world)));
    bool is_on_section = past_section > -2.5 * pixels_per_point * fwidth(past_section);
    bool is_on_rim = abs(outside) < 1.2 * pixels_per_point * min(fwidth(outside), 0.1);
    if (is_rock == 1) {
        lines = 0.0;
        edge = 0.0;
    }

    if (past_section > 0.0) discard;
    if (is_on_section || is_on_rim && is_game_camera == 0) {
        color = vec4(CUT_EDGE, 1.0);
        return;
    }

    vec3 base = v_albedo;
    if (is_covered == 1) {
        vec4 texel = texture(picture, v_uv);
        // A grate keeps its outline, since its holes are as solid as its bars.
        if (texel.a < cutoff && edge < 0.6) discard;
        base = subdued(v_tint * texel.rgb);
    }

    // Haze starts behind the actor, so that depth reads at any zoom.
    float focus = length(to_eye(subject.xyz));
    float fog = 0.75 * eye.w * smoothstep(focus, 4.0 * focus + 40.0, length(to_eye(v_world)));

    float removed = from_behind ? 1.0 : cutaway.z;
    removed *= 1.0 - smoothstep(-max(cutaway.y, 1e-3), 0.0, outside);
    if (removed > dither_threshold()) {
        // A cave keeps ribs over its top. Other edges fade with their faces, or they would be a wire mesh over the actor.
        bool is_fading = removed < 0.9 || is_game_camera == 1;
        if (is_rock == 1 ? ribs < 0.5 : edge < 0.6 || !is_fading) discard;
        color = vec4(mix(v_albedo * 1.1, haze, fog), 1.0);
        return;
    }

    vec3 normal = from_behind ? -v_normal : v_normal;
    float sunned = max(dot(normal, sun.xyz), 0.0);
    float sky = 1.0 - 0.4 * (1.0 - smoothstep(0.0, 0.8 * subject.w, distance(v_world, subject_base)));
    if (has_shadows == 1) {
        if (sunned > 0.0) sunned *= sunlit(normal);
        sky = openness(normal, metres_per_pixel);
    }

    // Floors are light and walls dark, and each way that a wall faces has its own shade, so that every corner reads.
    float seen = dot(normal, normalize(to_eye(v_world)));
    float light = 0.56 + 0.12 * normal.y + 0.06 * abs(normal.y) + 0.05 * normal.z - 0.06 * abs(normal.x) + 0.1 * seen;
    light = sky * light + mix(sky, 1.0, 0.4) * 0.42 * sunned;
    // Higher is lighter, or a platform would vanish against the floor below it.
    float altitude = mix(0.84, 1.2, clamp((v_world.y - heights.x) / (heights.y - heights.x), 0.0, 1.0));
    // A wall is cooler than a floor.
    if (is_covered == 0) base *= mix(vec3(0.92, 0.97, 1.06), vec3(1.05, 1.01, 0.95), smoothstep(0.5, 0.8, normal.y));
    vec3 shade = base * light * mix(1.0, altitude, max(normal.y, 0.0)) + 0.05 * lines + 0.13 * edge;
    if (is_rock == 1) {
        float fill = max(dot(normal, normalize(vec3(-0.8, 0.15, 0.5))), 0.0);
        shade = stone(normal) * sky * altitude * (0.24 + 0.5 * sunned + 0.3 * fill + 0.32 * seen);
    }
    color = vec4(mix(shade, haze, fog), 1.0);
#endif
}
