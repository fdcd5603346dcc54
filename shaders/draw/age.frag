#version 330 core
// Adds ages and trails to a count map (see counts.glsl), from the last map that had them.
//
// A bin grows older while its count stays the same, and younger as far as it changes. A bin that
// empties leaves a trail, which fades. At level 0 these are the ages of single cells.
//
// Defined by the host: MOVED (the last map had another level or origin).

#include "counts.glsl"

uniform usampler2D counts;
uniform usampler2D last;
uniform uint elapsed;     // generations since then, up to a few
uniform vec2 offset;      // where bin (0, 0) lay in the last map, in its bins
uniform float scale;      // its bins to one of these
uniform ivec2 period;     // the world's size in its texels
uniform ivec4 known;      // its texels that hold anything: left, top, right, bottom
uniform uint unknown_age;

out uvec4 aged;

void main() {
    ivec2 place = ivec2(gl_FragCoord.xy);
    uvec4 live = texelFetch(counts, place, 0) & LIVE;
#if MOVED
    ivec2 bin = ivec2(floor(offset + (2.0 * vec2(place) + 0.5) * scale)), texel = bin >> 1;
    texel += period * (ivec2(lessThan(texel, ivec2(0))) - ivec2(greaterThanEqual(texel, period)));
    uvec4 before = texelFetch(last, clamp(texel, known.xy, known.zw), 0);
    if (scale != 1.0) before = uvec4(before[(bin.x & 1) + 2 * (bin.y & 1)]) & ~LIVE | live;
#else
    ivec2 texel = place;
    uvec4 before = texelFetch(last, min(texel, known.zw), 0);
#endif
    bool seen = all(greaterThanEqual(texel, known.xy)) && all(lessThan(texel, known.zw));
    if (!seen) before = live | unknown_age << 20;

    ivec4 was = ivec4(before & LIVE), now = ivec4(live);
    vec4 kept = vec4(min(was, now)) / vec4(max(max(was, now), 1));
    vec4 older = vec4(ivec4(min((before >> 20 & 63u) + elapsed, 63u)));
    uvec4 age = uvec4(ivec4(older * kept * kept + 0.01));
    uvec4 faded = max(before >> 26, 2u * elapsed) - 2u * elapsed;
    uvec4 trail = max(faded, min(before & LIVE, 1u) * 63u) * (1u - min(live, 1u));
    aged = live | age << 20 | trail << 26;
}
