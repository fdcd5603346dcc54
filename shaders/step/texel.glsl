// Advances one texel (16 x 8 cells, see cells.glsl) by up to 8 generations.
//
// It fetches the 3 x 3 texels around its own and forms 24 Rows of 32 cells (see rows.glsl): its own
// cells with a margin of 8 all round. Each generation makes one more cell of the margin wrong, and
// the middle is the result.
//
// Defined by the host: DEAD_EDGES, POOL, WORDS = 1, and either TABLE, or STRIDE and GATE_INPUTS.

#include "cells.glsl"
#include "pool.glsl"
#include "rows.glsl"

ivec2 corner;  // the cell at bit 0 of rows[0]
Row columns;   // the bits that lie between the left and right edges
Row rows[24];

#define EVERY_ROW(DO) EIGHT(DO, 0) EIGHT(DO, 8) EIGHT(DO, 16)
#define CLIP(i) rows[i] = within_edges(rows[i], columns, corner.y + i);

#if TABLE
#include "table.glsl"
#else
#include "family.glsl"

#define ADVANCE(i) \
    below = LINE_OF(rows[(i + 1) % 24]); \
    rows[i] = rule(above, here, below, odd, (i) % 2 == 1); \
    above = here; \
    here = below;

// The compiler drops the work on rows that are already wrong.
void generation(bool odd) {
    EVERY_ROW(CLIP)
    Line above = LINE_OF(0u), here = LINE_OF(rows[0]), below;
    EVERY_ROW(ADVANCE)
}

void generations() {
#define GENERATION(g) if (g < STRIDE) generation((g) % 2 == 1);
    EIGHT(GENERATION, 0)
}
#endif

#define LOAD(first, down) { \
    uvec4 west = texelFetch(front, wrapped(texel + ivec2(-1, down)), 0); \
    uvec4 middle = texelFetch(front, wrapped(texel + ivec2(0, down)), 0); \
    uvec4 east = texelFetch(front, wrapped(texel + ivec2(1, down)), 0); \
    uvec4 even = even_rows(west, middle, east), odd = odd_rows(west, middle, east); \
    rows[first + 0] = even.x; rows[first + 1] = odd.x; \
    rows[first + 2] = even.y; rows[first + 3] = odd.y; \
    rows[first + 4] = even.z; rows[first + 5] = odd.z; \
    rows[first + 6] = even.w; rows[first + 7] = odd.w; }

uvec4 own_texel() {
    uvec4 even = uvec4(rows[8], rows[10], rows[12], rows[14]);
    uvec4 odd = uvec4(rows[9], rows[11], rows[13], rows[15]);
    return even >> 8 & 0xFFFFu | odd >> 8 << 16;
}

uvec4 advanced(ivec2 texel) {
    enter(texel);
    corner = texel * TEXEL + to_world() * 64 - 8;
    columns = span(-corner.x, world.x - corner.x);
    LOAD(0, -1)
    LOAD(8, 0)
    LOAD(16, 1)
    generations();
    return own_texel();
}
