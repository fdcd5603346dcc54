#version 330 core
// The halo of the activity view, in two passes over small textures.
//
// First each texel sums the activity of 4 x 4 texels of a count map (see counts.glsl), through a curve
// that lets a single glider light a halo at any zoom. Then, with BLUR, each takes the mean round
// each of its four corners, in the order of a map's bins, for shade.frag to blend with one fetch.

#if BLUR
uniform sampler2D sharp;
#else
uniform usampler2D counts;
#endif
uniform ivec4 known;  // the source's texels that hold anything: left, top, right, bottom
uniform float full;   // cells in a texel of the result

out vec4 halo;

void main() {
    ivec2 place = ivec2(gl_FragCoord.xy);
#if BLUR
    halo = vec4(0.0);
    for (int i = 0; i < 9; i++) {
        ivec2 step = ivec2(i % 3, i / 3) - 1;
        vec2 across = vec2(step.x <= 0, step.x >= 0), down = vec2(step.y <= 0, step.y >= 0);
        float strength = texelFetch(sharp, clamp(place + step, known.xy, known.zw - 1), 0).r;
        halo += 0.25 * strength * across.xyxy * down.xxyy;
    }
#else
    uvec4 sums = uvec4(0u);
    for (int i = 0; i < 16; i++) {
        sums += texelFetch(counts, min(4 * place + ivec2(i & 3, i >> 2), known.zw - 1), 0) >> 20;
    }
    float cells = float(sums.x + sums.y + sums.z + sums.w);
    halo = vec4(0.6 * cells / (cells + 2.0) + 0.4 * cells / (cells + 0.05 * full));
#endif
}
