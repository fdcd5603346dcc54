#version 330 core
// count.frag for a world of several layers (see layers.glsl). With COLOURS, each bin also gets the
// mean colour of its cells.
//
// colours  An RGBA8UI texture with a texel for each state.
//
// Defined by the host: LEVEL, ACTIVITY, COLOURS, POOL.

#include "cells.glsl"
#include "counts.glsl"
#include "layers.glsl"

const int SIDE = 1 << LEVEL;

#if ACTIVITY
#define EARLIER(k) uniform usampler2D back##k;
EACH_LAYER(EARLIER)
#endif
#if COLOURS
uniform usampler2D colours;
#endif
uniform ivec2 origin, period;  // as in count.frag

#if POOL
flat in uvec4 carried;
#endif
out uvec4 counts;

// The sum of the colours of some cells, taken a state at a time.
uvec3 colour_sum(Texel cells, uvec4 left) {
    uvec3 sum = uvec3(0u);
#if COLOURS
    while (left != uvec4(0u)) {
        uvec4 first = left & -left;
        first *= uvec4(1u, left.x == 0u, left.xy == uvec2(0u), left.xyz == uvec3(0u));
        uvec4 alike = left;
        int state = 1;
        for (int k = 1; k < LAYERS; k++) {
            bool has = (cells.layer[k] & first) != uvec4(0u);
            alike &= has ? cells.layer[k] : ~cells.layer[k];
            state += has ? 1 << k - 1 : 0;
        }
        sum += population(alike) * texelFetch(colours, ivec2(state, 0), 0).rgb;
        left ^= alike;
    }
#endif
    return sum;
}

uint bin(ivec2 corner) {
    const ivec2 SIZE = max(SIDE / TEXEL, 1);
    ivec2 cell = corner & (TEXEL - 1);
    uvec4 part = rows_above(cell.y + SIDE) & ~rows_above(cell.y)
               & (span(cell.x, cell.x + SIDE) & 0xFFFFu) * 0x10001u;
    uint live = 0u, changing = 0u;
    uvec3 sum = uvec3(0u);
    for (int i = 0; i < SIZE.x * SIZE.y; i++) {
        ivec2 texel = (corner >> ivec2(4, 3)) + ivec2(i % SIZE.x, i / SIZE.x);
        Texel cells = texel_at(texel);
        uvec4 chosen = cells.layer[0] & inside(texel) & part;
        live += population(chosen);
        sum += colour_sum(cells, chosen);
#if ACTIVITY
        uvec4 differs = uvec4(0u);
#define COMPARE(k) differs |= cells.layer[k] ^ texelFetch(back##k, texel, 0);
        EACH_LAYER(COMPARE)
        changing += population(chosen & differs);
#endif
    }
    return COLOURS == 1 ? live | pack_colour(sum, 17u * live) : pack_counts(uvec4(live), uvec4(changing)).x;
}

void main() {
#if POOL
    ivec2 place = ivec2(carried.xy) * (32 / SIDE) + (ivec2(gl_FragCoord.xy) & 32 / SIDE - 1);
#else
    ivec2 place = ivec2(gl_FragCoord.xy) + origin;
    place -= period * ivec2(greaterThanEqual(place, period));
#endif
    ivec2 corner = place * 2 * SIDE;
    counts = uvec4(bin(corner), bin(corner + ivec2(SIDE, 0)), bin(corner + ivec2(0, SIDE)), bin(corner + SIDE));
}
