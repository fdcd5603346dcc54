#version 330 core
// Draws square dots, for counting a sparse world: only where there are cells is there any work.
//
// dots  Two RGBA32UI texels for each: its top-left corner in the target, and what it carries.

uniform usampler2D dots;
uniform int side;    // of a dot
uniform ivec2 size;  // of the target

flat out uvec4 carried;

void main() {
    ivec2 place = ivec2(2 * (gl_VertexID & 511), gl_VertexID >> 9);
    ivec2 corner = ivec2(texelFetch(dots, place, 0).xy);
    carried = texelFetch(dots, place + ivec2(1, 0), 0);
    gl_PointSize = float(side);
    gl_Position = vec4(vec2(2 * corner + side - size) / vec2(size), 0, 1);
}
