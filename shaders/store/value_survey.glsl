// Sums up each listed patch (see values.glsl), in a texture laid out like the list.
//
// x  The cells that are not 0.       y  Those that differ between front and back.
// z  A checksum of the cells.        w  The sum of their states.

#include "cells.glsl"
#include "list.glsl"
#include "values.glsl"

uniform usampler2D back0, back1, back2, back3;

uint nonzero(uvec4 texel) {
    return sum_of(min(texel & 0xFFFFu, 1u) + min(texel >> 16, 1u));
}

uvec4 paint(ivec2 place) {
    ivec2 corner = listed_block(place.y * 128 + place.x) * BLOCK;
    uvec4 sums = uvec4(0u), hash = uvec4(1u, 2u, 3u, 4u), kept, cells;
    for (int i = 0; i < BLOCK.x * BLOCK.y; i++) {
        ivec2 texel = corner + ivec2(i & 3, i >> 2);
#define ADD(j) \
        kept = HAS_GAP == 1 ? bits_within(world, texel * PLACE + ivec2(0, j)) : uvec4(~0u); \
        cells = texelFetch(layer##j, texel, 0) & kept; \
        sums += uvec4(nonzero(cells), nonzero(cells ^ texelFetch(back##j, texel, 0) & kept), 0u, mass_of(cells)); \
        hash = (hash ^ cells) * 0x846CA68Bu; \
        hash ^= hash >> 15;
        EACH_LAYER(ADD)
    }
    sums.z = sum_of(hash * uvec4(0x7FEB352Du, 0x9E3779B9u, 0x85EBCA6Bu, 0xC2B2AE35u));
    return sums;
}
