// A texel with a margin of 8 cells all round, as 24 Rows (see rows.glsl) of each layer.

struct Cells {
    Row layer[LAYERS];
};

Cells rows[24];

#define EVERY_ROW(DO) EIGHT(DO, 0) EIGHT(DO, 8) EIGHT(DO, 16)

void load_window(ivec2 texel) {
    Texel west, middle, east;
#define LOAD(first, down) \
    west = nearby(texel, ivec2(-1, down)); \
    middle = nearby(texel, ivec2(0, down)); \
    east = nearby(texel, ivec2(1, down)); \
    for (int k = 0; k < LAYERS; k++) { \
        uvec4 even = even_rows(west.layer[k], middle.layer[k], east.layer[k]); \
        uvec4 odd = odd_rows(west.layer[k], middle.layer[k], east.layer[k]); \
        rows[first + 0].layer[k] = even.x; rows[first + 1].layer[k] = odd.x; \
        rows[first + 2].layer[k] = even.y; rows[first + 3].layer[k] = odd.y; \
        rows[first + 4].layer[k] = even.z; rows[first + 5].layer[k] = odd.z; \
        rows[first + 6].layer[k] = even.w; rows[first + 7].layer[k] = odd.w; }
    LOAD(0, -1)
    LOAD(8, 0)
    LOAD(16, 1)
}

// The texel's own part of whatever ROW(i) gives for its 8 rows.
#define OWN(ROW) (uvec4(ROW(8), ROW(10), ROW(12), ROW(14)) >> 8 & 0xFFFFu \
                | uvec4(ROW(9), ROW(11), ROW(13), ROW(15)) >> 8 << 16)
