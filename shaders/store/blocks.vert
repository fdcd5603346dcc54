#version 330 core
// Covers the listed blocks of a world's texture, or else all of it with one triangle.
//
// A block is two points of 4 x 4 texels, one an instance. A quad would be shaded twice along its
// diagonal, which at this size doubles the work.

#include "list.glsl"

uniform bool listed;
uniform ivec2 texels;

flat out int index;  // in the list

void main() {
    index = gl_VertexID;
    gl_PointSize = 4.0;
    if (listed) {
        ivec2 centre = listed_block(index) * ivec2(4, 8) + ivec2(2, 2 + 4 * gl_InstanceID);
        gl_Position = vec4(vec2(2 * centre - texels) / vec2(texels), 0, 1);
    } else {
        gl_Position = vec4(index == 1 ? 3 : -1, index == 2 ? 3 : -1, 0, 1);
    }
}
