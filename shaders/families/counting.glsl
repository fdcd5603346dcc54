// For families that apply a rule of Life's own (see life.glsl) to some of their states. It takes up
// to LONGEST generations in the window of window.glsl, which then goes wrong from its rim inwards.
//
// The family defines, before it includes this,
//     Row counted(Cells cells)
//     Cells next_cells(Cells above, Cells here, Cells below, Row lives)
// where `lives` is what that rule makes of the counted cells.

#include "life.glsl"

uniform int stride;

void generation(Row columns) {
#define CLIP(i) rows[i].layer[0] = within_edges(rows[i].layer[0], columns, corner.y - 8 + i);
    EVERY_ROW(CLIP)
    Cells before = rows[8 - LONGEST], now;
    Line above = LINE_OF(counted(before)), here = LINE_OF(counted(rows[9 - LONGEST])), below;
#define ADVANCE(i) if (i > 8 - LONGEST && i < 15 + LONGEST) { \
    below = LINE_OF(counted(rows[(i + 1) % 24])); \
    now = rows[i]; \
    rows[i] = next_cells(before, now, rows[(i + 1) % 24], \
                         rule(above, here, below, false, (i) % 2 == 1)); \
    before = now; above = here; here = below; }
    EVERY_ROW(ADVANCE)
}

Texel advanced(ivec2 texel) {
    load_window(texel);
    Row columns = span(8 - corner.x, world.x + 8 - corner.x);
    for (int g = 0; g < stride; g++) generation(columns);
    Texel later;
#define ROW_OF_LAYER(i) rows[i].layer[k]
    for (int k = 0; k < LAYERS; k++) later.layer[k] = OWN(ROW_OF_LAYER);
    return later;
}
