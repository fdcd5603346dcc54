#version 330 core
// The kernel of texel.glsl, for any driver.

#include "texel.glsl"

out uvec4 next;

void main() {
    next = advanced(ivec2(gl_FragCoord.xy));
}
