// How a world of cells from 0 to 1 is stored: in four textures, as states of 16 bits.
//
// texel  One RGBA32UI value: 8 cells of a row. Component k holds cells 2k and 2k + 1, low half first.
// layer  Texture j holds the rows that leave j when divided by 4. So the texels at one place in all
//        four hold 8 x 4 cells.
// patch  4 x 8 of those places: a quarter of a block. It has the shape that a block has in
//        cells.glsl, so lists name patches here, and the same shaders move them.

const ivec2 PLACE = ivec2(8, 4);  // in cells

uniform usampler2D layer0, layer1, layer2, layer3;

#define EACH_LAYER(DO) DO(0) DO(1) DO(2) DO(3)
#define CELL(texel, i) ((i) % 2 == 0 ? texel[(i) / 2] & 0xFFFFu : texel[(i) / 2] >> 16)

// Which bits of a texel lie in a world of this size, given its first cell.
uvec4 bits_within(ivec2 size, ivec2 first) {
    int room = all(greaterThanEqual(first, ivec2(0))) && first.y < size.y ? size.x - first.x : 0;
    uvec4 even = uvec4(lessThan(ivec4(0, 2, 4, 6), ivec4(room)));
    uvec4 odd = uvec4(lessThan(ivec4(1, 3, 5, 7), ivec4(room)));
    return -even & 0xFFFFu | -odd << 16;
}

uint sum_of(uvec4 numbers) {
    return numbers.x + numbers.y + numbers.z + numbers.w;
}

uint mass_of(uvec4 texel) {
    return sum_of((texel & 0xFFFFu) + (texel >> 16));
}
