#version 330 core
// Fills each dot (see dots.vert) with what it carries.

flat in uvec4 carried;

out uvec4 texel;

void main() {
    texel = carried;
}
