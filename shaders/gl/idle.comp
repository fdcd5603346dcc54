#version 430 core
// Does nothing of use, with two textures and an image: see Device.free_released.

layout(local_size_x = 1) in;

uniform usampler2D first, second;
layout(rgba32ui, binding = 0) writeonly uniform uimage2D result;

void main() {
    imageStore(result, ivec2(0), texelFetch(first, ivec2(0), 0) + texelFetch(second, ivec2(0), 0));
}
