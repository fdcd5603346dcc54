#version 330 core
// count.frag for a world of cells from 0 to 1 (see values.glsl). A bin gets the mean of its states.
//
// Defined by the host: LEVEL, POOL, HAS_GAP.

#include "cells.glsl"
#include "values.glsl"

const int SIDE = 1 << LEVEL;

uniform ivec2 origin, period;  // as in count.frag

#if POOL
flat in uvec4 carried;
#endif
out uvec4 counts;

// The cells of a row that lie in the texel of one of them.
uvec4 row_at(ivec2 cell) {
    uvec4 texel = uvec4(0u);
#define PICK(j) if ((cell.y & 3) == j) texel = texelFetch(layer##j, cell / PLACE, 0);
    EACH_LAYER(PICK)
    return HAS_GAP == 1 ? texel & bits_within(world, ivec2(cell.x & ~7, cell.y)) : texel;
}

uint bin(ivec2 corner) {
    const int ACROSS = max(SIDE / PLACE.x, 1);
    int first = corner.x & 7;
    uvec4 part = bits_within(ivec2(first + SIDE, 1), ivec2(0)) & ~bits_within(ivec2(first, 1), ivec2(0));
    uint mass = 0u;
    for (int i = 0; i < ACROSS * SIDE; i++) {
        mass += mass_of(row_at(corner + ivec2(i % ACROSS * PLACE.x, i / ACROSS)) & part);
    }
    return mass + uint(SIDE * SIDE - 1) >> uint(2 * LEVEL);
}

void main() {
#if POOL
    ivec2 place = ivec2(carried.xy) * (32 / SIDE) + (ivec2(gl_FragCoord.xy) & 32 / SIDE - 1);
#else
    ivec2 place = ivec2(gl_FragCoord.xy) + origin;
    place -= period * ivec2(greaterThanEqual(place, period));
#endif
    ivec2 corner = place * 2 * SIDE;
#if LEVEL == 0
    uint above = row_at(corner)[place.x & 3], below = row_at(corner + ivec2(0, 1))[place.x & 3];
    counts = uvec4(above & 0xFFFFu, above >> 16, below & 0xFFFFu, below >> 16);
#else
    counts = uvec4(bin(corner), bin(corner + ivec2(SIDE, 0)), bin(corner + ivec2(0, SIDE)), bin(corner + SIDE));
#endif
}
