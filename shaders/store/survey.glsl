// Sums up each listed block (see cells.glsl), in a texture laid out like the list.
//
// x  13 bits: live cells. 13 bits: cells that differ between front and back. 4 bits: whether any
//    of those lie in the top-left, top-right, bottom-left and bottom-right quarter.
// y  A checksum of the cells.
// z  A bit for each column of texels in which front and back are the same: 4 for the top half, from
//    the left, then 4 for the bottom half.
// w  A bit for each texel that has a live cell, in reading order.

#include "cells.glsl"
#include "list.glsl"

uniform usampler2D back;

uvec4 paint(ivec2 place) {
    ivec2 corner = listed_block(place.y * 128 + place.x) * BLOCK;
    uint live = 0u, changed = 0u, quarters = 0u, same = 255u, occupied = 0u;
    uvec4 hash = uvec4(1u, 2u, 3u, 4u);
    for (int i = 0; i < BLOCK.x * BLOCK.y; i++) {
        ivec2 texel = corner + ivec2(i & 3, i >> 2);
        uvec4 cells = cells_at(texel);
        live += population(cells);
        occupied |= min(population(cells), 1u) << uint(i);
        uint differing = population(cells ^ texelFetch(back, texel, 0) & inside(texel));
        changed += differing;
        quarters |= min(differing, 1u) << uint(i >> 1 & 1 | i >> 3 & 2);
        same &= ~(min(differing, 1u) << uint(i & 3 | i >> 2 & 4));
        hash = (hash ^ cells) * 0x846CA68Bu;
        hash ^= hash >> 15;
    }
    hash *= uvec4(0x7FEB352Du, 0x9E3779B9u, 0x85EBCA6Bu, 0xC2B2AE35u);
    uint checksum = hash.x + hash.y + hash.z + hash.w;
    return uvec4(live | changed << 13 | quarters << 26, checksum, same, occupied);
}
