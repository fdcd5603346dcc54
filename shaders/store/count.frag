#version 330 core
// Counts a world's cells (see cells.glsl) into a count map (see counts.glsl), for levels 0 to 5.
//
// Each block of a pool is drawn as a dot (see dots.vert), which carries its place in the textures.
//
// Defined by the host: LEVEL, ACTIVITY, POOL.

#include "cells.glsl"
#include "counts.glsl"

const int SIDE = 1 << LEVEL;

uniform usampler2D back;
uniform ivec2 origin;  // the map's first texel, counted from the world's corner
uniform ivec2 period;  // the world's size in the map's texels

#if POOL
flat in uvec4 carried;
#endif
out uvec4 counts;

// The cells of a bin that starts at `cell` within a texel, or of all the texel if it is larger.
uint bin(uvec4 cells, ivec2 cell) {
#if LEVEL == 0
    return cells[cell.y >> 1] >> uint(cell.x + 16 * (cell.y & 1)) & 1u;
#elif LEVEL < 4
    cells &= ((1u << uint(SIDE)) - 1u) * 0x10001u << uint(cell.x);
    if (LEVEL == 1) return population(uvec4(cells[cell.y >> 1], 0u, 0u, 0u));
    if (LEVEL == 2) return population(uvec4(cell.y < 4 ? cells.xy : cells.zw, 0u, 0u));
#endif
    return population(cells);
}

uvec4 live = uvec4(0u), changing = uvec4(0u);
uvec4 now, fresh;

void fetch(ivec2 texel) {
    now = cells_at(texel);
    if (ACTIVITY == 1) fresh = now & ~texelFetch(back, texel, 0);
}

#define ADD(which, cell) { live[which] += bin(now, cell); \
                           if (ACTIVITY == 1) changing[which] += bin(fresh, cell); }

void main() {
#if POOL
    ivec2 place = ivec2(carried.xy) * (32 / SIDE) + (ivec2(gl_FragCoord.xy) & 32 / SIDE - 1);
#else
    ivec2 place = ivec2(gl_FragCoord.xy) + origin;
    place -= period * ivec2(greaterThanEqual(place, period));
#endif
    ivec2 corner = place * 2 * SIDE, texel = corner >> ivec2(4, 3), cell = corner & (TEXEL - 1);
#if LEVEL < 4
    fetch(texel);
    ADD(0, cell)
    ADD(1, cell + ivec2(SIDE, 0))
    if (LEVEL == 3) fetch(texel + ivec2(0, 1)); else cell.y += SIDE;
    ADD(2, cell)
    ADD(3, cell + ivec2(SIDE, 0))
#else
    const ivec2 SIZE = SIDE / TEXEL;
    for (int i = 0; i < SIZE.x * SIZE.y; i++) {
        ivec2 first = texel + ivec2(i % SIZE.x, i / SIZE.x);
        fetch(first);                    ADD(0, cell)
        fetch(first + ivec2(SIZE.x, 0)); ADD(1, cell)
        fetch(first + ivec2(0, SIZE.y)); ADD(2, cell)
        fetch(first + SIZE);             ADD(3, cell)
    }
#endif
    counts = pack_counts(live, changing);
}
