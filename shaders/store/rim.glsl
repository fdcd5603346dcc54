// The rim: the texels that hold cells of the gap within 8 cells of the world.
//
// They lie in three rows and three columns of the texture: two just after the world, and the last,
// which the wrap puts just before it. The rim texture has one row for each of those six strips.

ivec2 rim_texel(int strip, int along) {
    ivec2 across = strip % 3 == 2 ? texels - 1 : min(world / TEXEL + strip % 3, texels - 1);
    return min(strip < 3 ? ivec2(along, across.y) : ivec2(across.x, along), texels - 1);
}
