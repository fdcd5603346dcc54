#version 330 core
// Covers the strips of the rim (see rim.glsl), one an instance: draw a strip of four vertices.

#include "cells.glsl"
#include "rim.glsl"

flat out int strip;

void main() {
    strip = gl_InstanceID;
    ivec2 size = strip < STRIPS ? ivec2(texels.x, 1) : ivec2(1, texels.y);
    ivec2 corner = rim_texel(strip, 0) + size * ivec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4(vec2(2 * corner - texels) / vec2(texels), 0, 1);
}
