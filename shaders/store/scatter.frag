#version 330 core
// Copies the tray (see gather.frag) into the listed blocks of a world's texture (see cells.glsl).

uniform usampler2D tray;

flat in int index;
out uvec4 cells;

// Two rows of 16 cells, from the quarter of the block that this texel is in.
uint pair(ivec2 place, int quarter) {
    uvec4 rows = texelFetch(tray, place, 0);
    uvec2 halves = (quarter < 2 ? rows.xz : rows.yw) >> uint(16 * (quarter & 1));
    return halves.x & 0xFFFFu | halves.y << 16;
}

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy) & ivec2(3, 7);
    ivec2 place = ivec2((index & 15) * 32 + texel.y * 4, index >> 4);
    cells = uvec4(pair(place, texel.x), pair(place + ivec2(1, 0), texel.x),
                  pair(place + ivec2(2, 0), texel.x), pair(place + ivec2(3, 0), texel.x));
}
