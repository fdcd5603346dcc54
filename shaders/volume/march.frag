#version 330 core
// The picture of a volume: a ray for each pixel, which crosses empty cubes of 1 to 16 cells a side in
// one step each (see bricks.frag). volume/rays.py is its twin, and volume/scene.py gives the uniforms.
//
// A point at t along a ray lies t cells in front of the eye.

#include "voxels.glsl"

uniform usampler2D bricks;
uniform int brick_shift;
uniform sampler2D palette;  // 256 colours, by state or else by distance from the middle
uniform bool by_state;
uniform vec3 eye, first_ray, right, up;  // the ray of pixel (0, 0), and how it changes with a pixel
uniform ivec3 low, high;                 // the cells that are shown
uniform ivec2 cut;                       // the axis of the cutting plane, or -1; and the layer there
uniform vec3 light, sky, ground, ink;
uniform vec2 depths;                     // between which cells fade into the distance
uniform float height, opacity;

out vec4 colour;

uvec4 brick_at(ivec3 cell) {
    return texelFetch(bricks, stored_at(cell >> 2, pieces(ivec3(4)), brick_shift), 0);
}

// 64 bits, from those of one part on.
uint from_part(uvec2 bits, ivec3 part) {
    return ((part.z & 2) == 0 ? bits.x : bits.y) >> uint((part.x & 3) + 4 * (part.y & 3) + 16 * (part.z & 1));
}

// The exponent of the largest empty cube round a cell, or -1 if the cell is there.
int room_at(ivec3 cell) {
    const uint EIGHT = 0x00330033u;
    uvec4 bits = brick_at(cell);
    return bits.zw == uvec2(0u) ? 4
         : (from_part(bits.zw, cell >> 2 & 2) & EIGHT) == 0u ? 3
         : bits.xy == uvec2(0u) ? 2
         : (from_part(bits.xy, cell & 2) & EIGHT) == 0u ? 1
         : -int(from_part(bits.xy, cell) & 1u);
}

float least(vec3 v) { return min(min(v.x, v.y), v.z); }
float most(vec3 v) { return max(max(v.x, v.y), v.z); }

// 1 on the first axis that has this value.
ivec3 axis_of(vec3 values, float value) {
    return values.x == value ? ivec3(1, 0, 0) : values.y == value ? ivec3(0, 1, 0) : ivec3(0, 0, 1);
}

// The volume is mirrored so that the ray rises on every axis. A cell is an integer that never falls,
// so that rounding cannot hold the ray at a corner.
bool march(vec3 ray, out ivec3 cell, out ivec3 axis, out float t) {
    ivec3 mirror = -ivec3(lessThan(ray, vec3(0.0)));
    ivec3 first = min(low ^ mirror, high - 1 ^ mirror), last = max(low ^ mirror, high - 1 ^ mirror);
    vec3 start = eye * vec3(mirror | 1), way = abs(ray), slowness = 1.0 / way;
    vec3 times = (vec3(first) - start) * slowness;
    t = max(most(times), 0.0);
    axis = axis_of(times, most(times));
    cell = clamp(ivec3(floor(start + way * t)), first, last);
    int room = t < least((vec3(last + 1) - start) * slowness) && all(lessThan(low, high)) ? 0 : -2;
    while (room >= 0) {
        room = room_at(cell ^ mirror);
        if (room >= 0) {
            ivec3 end = cell | (1 << room) - 1;
            times = (vec3(end + 1) - start) * slowness;
            t = least(times);
            axis = axis_of(times, t);
            cell = max(clamp(ivec3(floor(start + way * t)), cell, end), end + axis & -axis | cell & axis - 1);
            if (any(greaterThan(cell, last))) room = -2;
        }
    }
    cell ^= mirror;
    return room == -1;
}

float is_shown(uvec4 bits, ivec3 cell) {
    bool within = all(greaterThanEqual(cell, low)) && all(lessThan(cell, high));
    return within ? float(from_part(bits.xy, cell) & 1u) : 0.0;
}

// How open a point of a face is, by the 8 cells round the one in front of it. They lie in 4 bricks.
float openness(ivec3 front, ivec3 u, ivec3 v, vec2 within) {
    uvec4 a = brick_at(front - u - v), b = brick_at(front + u - v);
    uvec4 c = brick_at(front - u + v), d = brick_at(front + u + v);
    bool late_u = (front * u & 3) == ivec3(0), late_v = (front * v & 3) == ivec3(0);
    vec4 corners = vec4(is_shown(a, front - u - v), is_shown(b, front + u - v),
                        is_shown(c, front - u + v), is_shown(d, front + u + v));
    vec4 beside = vec2(is_shown(late_v ? c : a, front - u), is_shown(late_v ? d : b, front + u)).xyxy;
    vec4 along = vec2(is_shown(late_u ? b : a, front - v), is_shown(late_u ? d : c, front + v)).xxyy;
    vec4 open = 1.0 - (beside + along + max(corners, beside * along)) / 3.0;
    vec2 rows = mix(open.xz, open.yw, within.x);
    return mix(rows.x, rows.y, within.y);
}

vec3 colour_of(ivec3 cell) {
    float place = 255.0 * length(vec3(2 * cell + 1 - size)) / (1.732 * most(vec3(size)));
#if LAYERS > 1
    ivec2 texel = stored_at(cell >> ivec3(5, 2, 0), TEXELS, shift);
    int state = 1;
#define DIGIT(k) if (k > 0) state += int(texelFetch(layer##k, texel, 0)[cell.y & 3] >> uint(cell.x & 31) & 1u) << k >> 1;
    EACH_LAYER(DIGIT)
#else
    const int state = 1;
#endif
    return texelFetch(palette, ivec2(by_state ? state : min(int(place), 255), 0), 0).rgb;
}

// How strongly the nearest of the volume's edges along z shows, in front of `t`. The rest turn xyz.
float edges(vec3 ray, vec3 near, vec3 far, float t) {
    vec4 a = vec2(near.x, far.x).xyxy, b = vec2(near.y, far.y).xxyy;
    vec2 squares = ray.xy * ray.xy;
    vec4 at = (a * squares.x + b * squares.y) / (squares.x + squares.y);
    vec4 pixels = abs((a - b) * ray.x * ray.y) / (length(ray.xy) * max(at, 1e-6) * length(up));
    vec4 shown = max(1.0 - pixels, 0.0) * step(max(near.z, 0.0), at) * step(at, vec4(min(far.z, t)));
    return max(max(shown.x, shown.y), max(shown.z, shown.w));
}

// From 1 on a cell's border to 0, for a point of a plane. It fades as cells shrink to a few pixels.
float border(vec2 within, float pixels) {
    vec2 distances = (0.5 - abs(within - 0.5)) * pixels;
    return max(1.0 - min(distances.x, distances.y), 0.0) * smoothstep(5.0, 14.0, pixels);
}

void main() {
    vec3 ray = first_ray + gl_FragCoord.x * right + gl_FragCoord.y * up;
    ray = mix(ray, vec3(1e-7), lessThan(abs(ray), vec3(1e-7)));
    vec3 back = mix(ground, sky, gl_FragCoord.y / height), shade = back;
    ivec3 cell, axis;
    float t;
    if (march(ray, cell, axis, t)) {
        ivec3 normal = -axis * ivec3(sign(ray));
        vec3 point = clamp(eye + ray * t - vec3(cell), 0.0, 1.0);
        vec2 within = vec2(dot(point, vec3(axis.zxy)), dot(point, vec3(axis.yzx)));
        float open = openness(cell + normal, axis.zxy, axis.yzx, within);
        float lit = 0.66 + 0.42 * dot(vec3(normal), light);
        shade = colour_of(cell) * lit * (0.3 + 0.7 * open) * (1.0 - 0.22 * border(within, 1.0 / (t * length(up))));
        float haze = 0.5 * clamp((t - depths.x) / (depths.y - depths.x), 0.0, 1.0);
        if (cut.x >= 0) haze = cell[cut.x] == cut.y ? 0.0 : 0.45 + 0.5 * haze;
        shade = mix(shade, back, haze);
    } else {
        t = 1e30;
    }
    vec3 a = -eye / ray, b = (vec3(size) - eye) / ray, near = min(a, b), far = max(a, b);
    float line = max(edges(ray, near, far, t), max(edges(ray.yzx, near.yzx, far.yzx, t), edges(ray.zxy, near.zxy, far.zxy, t)));
    float tint = 0.3 * line;
    if (cut.x >= 0) {
        ivec3 normal = ivec3(equal(ivec3(0, 1, 2), cut.xxx));
        float at = (float(cut.y) + float(ray[cut.x] < 0.0) - eye[cut.x]) / ray[cut.x];
        vec3 point = fract(eye + ray * at);
        vec2 within = vec2(dot(point, vec3(normal.zxy)), dot(point, vec3(normal.yzx)));
        bool on_sheet = at > max(most(near) * 0.9999, 0.0) && at < least(far) && at < t * 0.9999;
        if (on_sheet) tint = max(tint, 0.07 + 0.15 * border(within, 1.0 / (at * length(up))));
    }
    colour = vec4(mix(shade, ink, tint), opacity);
}
