#version 330 core
// scatter.glsl, drawn with blocks.vert.

#include "scatter.glsl"

flat in int index;
out uvec4 cells;

void main() {
    cells = from_tray(index, ivec2(gl_FragCoord.xy) & ivec2(3, 7));
}
