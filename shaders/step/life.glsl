// Life's family (see core/rules/life.py): one generation for a Row of cells (see rows.glsl).
//
// Line  A Row with its horizontal sums, each kept as one Row for each binary digit. It serves the
//       rows above and below as well.

struct Line {
    Row west, cell, east;
    Row sides_1, sides_2;  // west + east: its ones and its twos
    Row three_1, three_2;  // west + cell + east
};

Line line(Row cell) {
    Row west = west_of(cell), east = east_of(cell);
    Row sides_1 = west ^ east, sides_2 = west & east;
    return Line(west, cell, east, sides_1, sides_2, sides_1 ^ cell, sides_2 | sides_1 & cell);
}

// The host compiles the rule to a circuit, and supplies it as
//     Row rule(Line above, Line here, Line below, bool odd)
// `odd` tells the generations of a pass apart, which only B0 rules need.
#include "rule.glsl"
