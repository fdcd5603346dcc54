#version 330 core
// The table kernel of texel.glsl, which also counts its texel's live cells after each generation.
//
// counts  A byte for each generation of the pass, the first in the lowest.

void count_cells(int generation);
#define AFTER_GENERATION(g) count_cells(g);

#include "texel.glsl"

layout(location = 0) out uvec4 next;
layout(location = 1) out uvec4 counts;

void count_cells(int generation) {
    uint cells = population(own_texel() & inside(ivec2(gl_FragCoord.xy)));
    cells <<= uint(8 * (generation & 3));
    counts.xy |= generation < 4 ? uvec2(cells, 0u) : uvec2(0u, cells);
}

void main() {
    counts = uvec4(0u);
    next = advanced(ivec2(gl_FragCoord.xy));
}
