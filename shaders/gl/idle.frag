#version 330 core
// Does nothing of use, with a texture: see Device.free_released.

uniform usampler2D first;

out uvec4 result;

void main() {
    result = texelFetch(first, ivec2(0), 0);
}
