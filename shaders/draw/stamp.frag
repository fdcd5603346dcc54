#version 330 core
// Draws a texture over a rectangle of the picture: the ghost of a blueprint, or a finished frame.

uniform sampler2D image;
uniform vec4 place;  // left, top, width, height, in pixels from the bottom left; height is signed
uniform bool ghost;  // the image is a one-channel mask, to be shown in `tint`
uniform vec3 tint;

out vec4 colour;

void main() {
    vec4 texel = textureLod(image, (gl_FragCoord.xy - place.xy) / place.zw, 0.0);
    colour = ghost ? vec4(tint, 0.1 + 0.65 * texel.r) : vec4(texel.rgb, 1.0);
}
