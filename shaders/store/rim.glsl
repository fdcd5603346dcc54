// The rim: the texels that hold cells of the gap within a margin of the world.
//
// With the usual margin of 8 cells they lie in three rows and three columns of the texture: two just
// after the world, and the last, which the wrap puts just before it. Each 8 cells more add one of
// each. The rim texture has a row for each strip: first those of rows, and then those of columns.

uniform int margin;

#define STRIPS (margin / 4 + 1)

ivec2 rim_texel(int strip, int along) {
    int nth = strip % STRIPS;
    ivec2 across = nth > margin / 8 ? texels - (STRIPS - nth) : world / TEXEL + nth;
    return min(strip < STRIPS ? ivec2(along, across.y) : ivec2(across.x, along), texels - 1);
}
