#version 330 core
// Makes a count map (see counts.glsl) from the next finer one: each texel there is a bin here.

#include "counts.glsl"

uniform usampler2D finer;
uniform ivec2 size;  // of the finer map
uniform bool divides;  // the sums, by 4
uniform bool has_colours;

out uvec4 counts;

void main() {
    uvec4 live, changing, colours;
    for (int i = 0; i < 4; i++) {
        ivec2 place = 2 * ivec2(gl_FragCoord.xy) + ivec2(i & 1, i >> 1);
        uvec4 parts = all(lessThan(place, size)) ? texelFetch(finer, place, 0) : uvec4(0u);
        uvec4 low = parts & LIVE, high = parts >> 20;
        live[i] = low.x + low.y + low.z + low.w;
        changing[i] = high.x + high.y + high.z + high.w;
        uvec4 r = low * (high & 15u), g = low * (high >> 4 & 15u), b = low * (high >> 8);
        colours[i] = pack_colour(uvec3(r.x + r.y + r.z + r.w, g.x + g.y + g.z + g.w,
                                       b.x + b.y + b.z + b.w), live[i]) >> 20;
    }
    counts = pack_counts(divides ? live + 3u >> 2 : live, has_colours ? colours : changing);
}
