#version 330 core
// Conway's Life, plainly: one cell to a texel, and one generation to a pass. Start reading here.
// gpulife's own kernels, in step/, do the same to 32 cells at once.

uniform sampler2D state;  // the last generation, with 1 in red for a live cell
out vec4 next;            // goes to a second texture, and then the two swap

int cell(ivec2 place) {
    ivec2 size = textureSize(state, 0);
    // Wrap round the edges. Adding the size first keeps % away from negative numbers.
    return texelFetch(state, (place + size) % size, 0).r > 0.5 ? 1 : 0;
}

void main() {
    ivec2 here = ivec2(gl_FragCoord.xy);
    int neighbours = -cell(here);  // since the loops count the cell itself too
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++) neighbours += cell(here + ivec2(x, y));
    // A cell is born with three neighbours, and survives with two or three.
    bool alive = neighbours == 3 || (neighbours == 2 && cell(here) == 1);
    next = vec4(vec3(alive), 1.0);
}
