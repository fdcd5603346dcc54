#version 330 core
// One generation in three dimensions. An invocation advances one texel (see voxels.glsl), with a
// binary digit of all its cells' counts in each variable. The counts include the cell itself.
//
// Defined by the host: BORN and KEPT (a bit for each count of neighbours), STATES, FACES, WRAPS, and
// RAGGED (the width or the height does not fill the last texel).

#include "voxels.glsl"

#if RAGGED
#define LAST ((size.xy - 1) & ivec2(31, 3))
#else
#define LAST ivec2(31, 3)
#endif

struct Count {
    uvec4 digit[5];
};

Count counted(uvec4 ones, uvec4 twos) {
    return Count(uvec4[5](ones, twos, uvec4(0u), uvec4(0u), uvec4(0u)));
}

Count add(Count a, Count b) {
    uvec4 carry = uvec4(0u);
    for (int i = 0; i < 5; i++) {
        uvec4 either = a.digit[i] ^ b.digit[i], both = a.digit[i] & b.digit[i];
        a.digit[i] = either ^ carry;
        carry = both | either & carry;
    }
    return a;
}

ivec3 here;
bvec3 is_first, is_last;

uvec4 live(ivec3 step) {
    ivec3 there = here + step, wrapped = there;
    wrapped += TEXELS * (ivec3(lessThan(there, ivec3(0))) - ivec3(greaterThanEqual(there, TEXELS)));
    uvec4 cells = texelFetch(layer0, stored_at(wrapped, TEXELS, shift), 0);
    return WRAPS == 1 || wrapped == there ? cells : uvec4(0u);
}

// Of each cell of a texel, with those to its left and right.
Count along_x(int dy, int dz) {
    uvec4 cells = live(ivec3(0, dy, dz));
    uvec4 west = cells << 1 | live(ivec3(-1, dy, dz)) >> uint(is_first.x ? LAST.x : 31);
    uvec4 east = cells >> 1 | (live(ivec3(1, dy, dz)) & 1u) << uint(is_last.x ? LAST.x : 31);
    return counted(west ^ cells ^ east, west & east | (west ^ east) & cells);
}

// For each row of a texel, the one above it, and the one below.
uvec4 from_above(uvec4 own, uvec4 above) {
    return uvec4(is_first.y ? above[LAST.y] : above.w, own.xyz);
}

uvec4 from_below(uvec4 own, uvec4 below) {
    uvec4 is_lowest = -uvec4(equal(ivec4(0, 1, 2, 3), ivec4(is_last.y ? LAST.y : 3)));
    return own.yzww & ~is_lowest | below.x & is_lowest;
}

#define ROWS(FROM, a, b) counted(FROM(a.digit[0], b.digit[0]), FROM(a.digit[1], b.digit[1]))
#define ONLY(dy, dz) counted(live(ivec3(0, dy, dz)), uvec4(0u))

Count with_rows(Count sum, Count own, Count above, Count below) {
    return add(add(ROWS(from_above, own, above), ROWS(from_below, own, below)), sum);
}

Count square(int dz) {
    Count own = along_x(0, dz);
    return with_rows(own, own, along_x(-1, dz), along_x(1, dz));
}

// The cells whose count has its bit set.
uvec4 chosen(Count count, int bits) {
    uvec4 cells = uvec4(0u);
#define BY(k, n) ((n >> k & 1) == 1 ? count.digit[k] : ~count.digit[k])
#define TRY(n) if ((bits >> (n) & 1) == 1) cells |= BY(4, n) & BY(3, n) & BY(2, n) & BY(1, n) & BY(0, n);
#define SEVEN(n) TRY(n) TRY(n + 1) TRY(n + 2) TRY(n + 3) TRY(n + 4) TRY(n + 5) TRY(n + 6)
    SEVEN(0) SEVEN(7) SEVEN(14) SEVEN(21)
    return cells;
}

layout(location = 0) out uvec4 next[LAYERS];

void main() {
    here = own_place(TEXELS, shift);
    is_first = equal(here, ivec3(0));
    is_last = equal(here, TEXELS - 1);
#if FACES
    Count count = with_rows(add(along_x(0, 0), add(ONLY(0, -1), ONLY(0, 1))), ONLY(0, 0), ONLY(-1, 0), ONLY(1, 0));
#else
    Count count = add(add(square(-1), square(1)), square(0));
#endif
    uvec4 now[LAYERS], dying = uvec4(0u);
#define LOAD(k) now[k] = texelFetch(layer##k, ivec2(gl_FragCoord.xy), 0); if (k > 0) dying |= now[k];
    EACH_LAYER(LOAD)
    uvec4 lives = now[0] & chosen(count, KEPT << 1) | ~(now[0] | dying) & chosen(count, BORN);
#if RAGGED
    lives &= (is_last.x ? ~0u >> uint(31 - LAST.x) : ~0u)
           & -uvec4(lessThan(4 * here.y + ivec4(0, 1, 2, 3), size.yyyy));
#endif
    next[0] = lives;
    uvec4 carry = dying | now[0] & ~lives, gone = uvec4(~0u);
#define AGE(k) if (k > 0) { \
    now[k] ^= carry; carry &= ~now[k]; \
    gone &= ((STATES - 1) * 2 >> k & 1) == 1 ? now[k] : ~now[k]; }
    EACH_LAYER(AGE)
#define PUT(k) if (k > 0) next[k] = now[k] & ~gone;
    EACH_LAYER(PUT)
}
