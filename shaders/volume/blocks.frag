#version 330 core
// Sums up each block of a volume (see voxels.glsl).
//
// brick  4 x 4 x 4 cells.
// block  4 x 4 x 4 bricks.
// bits   Of either: 64 in two words, of which x + 4 y + 16 z says whether that part has any cells.
//
// xy are a block's bits, and z is the number of its cells whose state is not 0.

#include "voxels.glsl"

uniform int block_shift;

out uvec4 summary;

void main() {
    ivec3 block = own_place(pieces(ivec3(16)), block_shift);
    summary = uvec4(0u);
    for (int i = 0; i < 64; i++) {
        int y = i & 3, z = i >> 2;
        uvec4 rows = occupied(ivec3(block.x >> 1, 4 * block.y + y, 16 * block.z + z));
        rows = rows >> uint(16 * (block.x & 1)) & 0xFFFFu;
        uvec4 nibbles = uvec4(rows.x | rows.y | rows.z | rows.w) >> uvec4(0, 4, 8, 12) & 15u;
        uvec4 flags = min(nibbles, 1u) << uvec4(0, 1, 2, 3) + uint(4 * y + 4 * (z & 4));
        summary.xy |= (flags.x | flags.y | flags.z | flags.w) * uvec2(z < 8, z >= 8);
        uvec2 ones = rows.xy | rows.zw << 16;
        ones -= ones >> 1 & 0x55555555u;
        ones = (ones & 0x33333333u) + (ones >> 2 & 0x33333333u);
        uint fours = ones.x + ones.y;
        summary.z += ((fours & 0x0F0F0F0Fu) + (fours >> 4 & 0x0F0F0F0Fu)) * 0x01010101u >> 24;
    }
}
