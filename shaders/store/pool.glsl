// Where a block's neighbours are stored, and where it lies in the world.
//
// In a dense world (see cells.glsl) the texture is a map of the world, and it wraps: that is the
// torus itself, or else it leads into the gap. In a sparse one the blocks lie anywhere in a pool.
//
// slot   A block's place in the pool's textures, numbered in reading order. Slot 0 stays empty, and
//        stands for every block that is not stored.
// links  Three RGBA32UI texels for each slot: the slots of the three blocks above it, of itself and
//        the two beside it, and of the three below. The first two also hold its column and row.
// home   The block that an invocation works on. It gives texels as if that block's neighbours lay
//        round it in the texture, and `wrapped` finds them.
//
// Defined by the host: POOL.

#if POOL
#ifndef SLOT
#define SLOT BLOCK            // in texels
#define SLOT_SHIFT ivec2(2, 3)
#endif

uniform usampler2D links;
uniform int slot_bits;  // a row of the pool has 2^slot_bits slots

ivec2 home, home_slot;  // in columns and rows of the texture; they differ after `descend`

ivec2 place_of(uint slot) { return ivec2(slot & (1u << slot_bits) - 1u, slot >> slot_bits); }

uvec4 links_at(int down) {
    return texelFetch(links, ivec2(3 * home_slot.x + 1 + down, home_slot.y), 0);
}

void enter(ivec2 texel) { home = home_slot = texel >> SLOT_SHIFT; }

void descend() {
    home_slot = place_of(links_at(1).y);
    home.y++;
}

ivec2 wrapped(ivec2 texel) {
    ivec2 step = (texel >> SLOT_SHIFT) - home;
    uvec4 row = links_at(step.y);
    return place_of(step.x < 0 ? row.x : step.x > 0 ? row.z : row.y) * SLOT + (texel & SLOT - 1);
}

// For a texel that may be written, which in a dense world is never past the edge.
#define STORED(texel) wrapped(texel)

// From the texture's columns and rows of blocks to the world's. Only the low 32 bits are right.
ivec2 to_world() { return ivec2(links_at(-1).w, links_at(0).w) - home; }
#else
void enter(ivec2 texel) {}

ivec2 wrapped(ivec2 texel) {
    return texel + texels * (ivec2(lessThan(texel, ivec2(0))) - ivec2(greaterThanEqual(texel, texels)));
}

#define STORED(texel) (texel)

ivec2 to_world() { return ivec2(0); }
#endif
