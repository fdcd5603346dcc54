// A world whose cells have more than two states is held in several textures, each laid out as in
// cells.glsl. The first has the cells whose state is not 0, so it is counted and drawn as Life is.
// The others have the binary digits of each such state less one, the lowest first.
//
// The host supplies each_layer.glsl, which defines LAYERS, and EACH_LAYER(DO) as DO(0) DO(1) ...

#include "each_layer.glsl"

#define DECLARE(k) uniform usampler2D layer##k;
EACH_LAYER(DECLARE)

struct Texel {
    uvec4 layer[LAYERS];
};

Texel texel_at(ivec2 place) {
    Texel cells;
#define FETCH(k) cells.layer[k] = texelFetch(layer##k, place, 0);
    EACH_LAYER(FETCH)
    return cells;
}
