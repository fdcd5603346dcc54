#version 330 core
// The device's ceiling for bitwise work in a fragment shader. See ceiling.glsl.

#include "ceiling.glsl"

out uvec4 result;

void main() {
    result = churn(uint(gl_FragCoord.x) * 4099u + uint(gl_FragCoord.y));
}
