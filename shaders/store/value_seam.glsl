// Copies the listed patches of one layer (see values.glsl) to the tray (see gather.glsl), with the
// cells of a torus in their gap: just after the world its first ones, and at the end its last.

#include "cells.glsl"
#include "list.glsl"
#include "values.glsl"

uniform int layer;

// The tray has 16 bits where a block of cells.glsl has 16 cells of a row: `column` of four, in `row`.
uint cell_for(ivec2 corner, int column, int row) {
    ivec2 cell = (corner + ivec2(column, row >> 3)) * PLACE + ivec2(row & 7, layer);
    ivec2 size = texels * PLACE;
    cell -= (size - world) * ivec2(greaterThanEqual(2 * cell, size + world));
    cell = (cell + 128 * world) % world;
    uvec4 texel = uvec4(0u);
#define PICK(j) if ((cell.y & 3) == j) texel = texelFetch(layer##j, cell / PLACE, 0);
    EACH_LAYER(PICK)
    return texel[cell.x >> 1 & 3] >> uint(16 * (cell.x & 1)) & 0xFFFFu;
}

uvec4 paint(ivec2 place) {
    ivec2 corner = listed_block(place.y * 16 + (place.x >> 5)) * BLOCK;
    uvec4 tray;
    for (int k = 0; k < 4; k++) {
        int row = 2 * (place.x & 31) + k / 2, column = 2 * (k & 1);
        tray[k] = cell_for(corner, column, row) | cell_for(corner, column + 1, row) << 16;
    }
    return tray;
}
