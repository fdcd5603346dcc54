// Copies a texture into one of another size.

uniform usampler2D source;

uvec4 paint(ivec2 place) {
    return texelFetch(source, place, 0);
}
