#version 430 core
// paint.frag as a compute shader: some GPUs run fragment shaders on only a few of their cores.

layout(local_size_x = 64) in;

#include "painted.glsl"

layout(rgba32ui, binding = 0) writeonly uniform uimage2D canvas;
uniform int painted_width;

void main() {
    ivec2 place = ivec2(gl_GlobalInvocationID.xy);
    if (place.x < painted_width) imageStore(canvas, place, paint(place));
}
