#version 330 core
// Fills a rectangle of a texture with the `uvec4 paint(ivec2 place)` of the shader that the host names.

#include "painted.glsl"

out uvec4 texel;

void main() {
    texel = paint(ivec2(gl_FragCoord.xy));
}
