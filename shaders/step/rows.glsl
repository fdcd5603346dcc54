// Rows of cells, as step.frag and step.comp hand them to a rule family's shader.
//
// Row  WORDS x 32 cells side by side, the leftmost in the lowest bit. Bitwise operators act on all
//      of them together.
//
// Cells shift in from beyond the ends of a Row as dead, so each generation makes one more cell wrong
// at each end. A Row starts with 8 spare cells at each end, enough for 8 generations.
//
// The kernels include the family's shader as family.glsl. It defines
//     Line                 whatever it wants to remember of a Row
//     Line line(Row cell)
//     Row rule(Line above, Line here, Line below, bool odd)

#if WORDS == 1
#define Row uint
Row west_of(Row r) { return r << 1; }
Row east_of(Row r) { return r >> 1; }
#elif WORDS == 2
#define Row uvec2
Row west_of(Row r) { return r << 1 | Row(0u, r.x >> 31); }
Row east_of(Row r) { return r >> 1 | Row(r.y << 31, 0u); }
#else
#define Row uvec3
Row west_of(Row r) { return r << 1 | Row(0u, r.xy >> 31); }
Row east_of(Row r) { return r >> 1 | Row(r.yz << 31, 0u); }
#endif

// The textures wrap. That is the torus itself, or else it leads into the gap.
ivec2 wrapped(ivec2 texel) {
    return texel + texels * (ivec2(lessThan(texel, ivec2(0))) - ivec2(greaterThanEqual(texel, texels)));
}

// A texel's rows with 8 cells of each neighbour: rows 0, 2, 4, 6 and rows 1, 3, 5, 7.
uvec4 even_rows(uvec4 west, uvec4 middle, uvec4 east) {
    return west >> 8 & 0xFFu | (middle & 0xFFFFu) << 8 | east << 24;
}
uvec4 odd_rows(uvec4 west, uvec4 middle, uvec4 east) {
    return west >> 24 | middle >> 16 << 8 | east >> 16 << 24;
}

// Past a dead edge nothing may live, in any generation of the pass.
Row within_edges(Row cells, Row columns, int y) {
#if DEAD_EDGES
    return uint(y) < uint(world.y) ? cells & columns : Row(0u);
#else
    return cells;
#endif
}

// Arrays stay in registers only if every index is a constant, so macros stand in for loops.
#define EIGHT(DO, n) DO(n) DO(n + 1) DO(n + 2) DO(n + 3) DO(n + 4) DO(n + 5) DO(n + 6) DO(n + 7)
