// Copies the tray (see gather.glsl) into the listed blocks of a world's texture (see cells.glsl).

uniform usampler2D tray;

// Two rows of 16 cells, from the quarter of the block that this texel is in.
uint pair(ivec2 place, int quarter) {
    uvec4 rows = texelFetch(tray, place, 0);
    uvec2 halves = (quarter < 2 ? rows.xz : rows.yw) >> uint(16 * (quarter & 1));
    return halves.x & 0xFFFFu | halves.y << 16;
}

// A texel, by its place within the block that has this index in the list.
uvec4 from_tray(int index, ivec2 texel) {
    ivec2 place = ivec2((index & 15) * 32 + texel.y * 4, index >> 4);
    return uvec4(pair(place, texel.x), pair(place + ivec2(1, 0), texel.x),
                 pair(place + ivec2(2, 0), texel.x), pair(place + ivec2(3, 0), texel.x));
}
