#version 330 core
// Copies the rim that seam.glsl worked out into the world's texture.

#include "cells.glsl"
#include "rim.glsl"

uniform usampler2D rim;

flat in int strip;
out uvec4 cells;

void main() {
    cells = texelFetch(rim, ivec2(strip < STRIPS ? gl_FragCoord.x : gl_FragCoord.y, strip), 0);
}
