#version 430 core
// rim.vert and rim.frag as a compute shader: an invocation for each texel of the rim texture.

layout(local_size_x = 64) in;

#include "cells.glsl"
#include "rim.glsl"

uniform usampler2D rim;
layout(rgba32ui, binding = 0) writeonly uniform uimage2D cells;

void main() {
    ivec2 place = ivec2(gl_GlobalInvocationID.xy);
    if (place.x >= (place.y < STRIPS ? texels.x : texels.y)) return;
    imageStore(cells, rim_texel(place.y, place.x), texelFetch(rim, place, 0));
}
