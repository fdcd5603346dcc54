#version 330 core
// What a ray needs to know at each brick (see blocks.frag): in xy its bits, and in zw its block's.

#include "voxels.glsl"

uniform usampler2D blocks;
uniform int block_shift, brick_shift;

out uvec4 bits;

uint square(ivec3 brick, int z) {
    uvec4 rows = occupied(ivec3(brick.x >> 3, brick.y, 4 * brick.z + z)) >> uint(4 * (brick.x & 7)) & 15u;
    return rows.x | rows.y << 4 | rows.z << 8 | rows.w << 12;
}

void main() {
    ivec3 brick = own_place(pieces(ivec3(4)), brick_shift);
    bits.xy = uvec2(square(brick, 0) | square(brick, 1) << 16, square(brick, 2) | square(brick, 3) << 16);
    bits.zw = texelFetch(blocks, stored_at(brick >> 2, pieces(ivec3(16)), block_shift), 0).xy;
}
