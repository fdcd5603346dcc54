#version 430 core
// The kernel of texel.glsl, as a compute shader: one invocation a texel.

layout(local_size_x = 64) in;

#include "texel.glsl"
#include "list.glsl"

layout(rgba32ui, binding = 0) writeonly uniform uimage2D back;
uniform int listed;  // how many blocks of the list to advance, or 0 for `area`
uniform ivec4 area;  // left, top, right and bottom, in texels

void main() {
    ivec2 id = ivec2(gl_GlobalInvocationID.xy), texel = area.xy + id;
    if (listed > 0) {
        int index = id.y * 128 + (id.x >> 5);
        if (index >= listed) return;
        texel = listed_block(index) * BLOCK + ivec2(id.x & 3, id.x >> 2 & 7);
    } else if (texel.x >= area.z) {
        return;
    }
    imageStore(back, texel, advanced(texel));
}
