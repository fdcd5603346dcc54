#version 430 core
// scatter.glsl, with a work group for each listed block.

layout(local_size_x = 4, local_size_y = 8) in;

#include "list.glsl"
#include "scatter.glsl"

layout(rgba32ui, binding = 0) writeonly uniform uimage2D cells;

void main() {
    int index = int(gl_WorkGroupID.x);
    ivec2 texel = ivec2(gl_LocalInvocationID.xy);
    imageStore(cells, listed_block(index) * ivec2(4, 8) + texel, from_tray(index, texel));
}
