// Any rule of Life's family, read from uniforms, for texel.glsl. It is several times slower than a
// compiled circuit, but a new rule needs no compiling. It takes up to 6 generations, so only rows
// 3 to 20 are ever needed again. Each uniform has a half for even generations, and one for odd.

uniform int stride;
uniform bool counting;   // the rule goes by the number of live neighbours alone
uniform uvec2 by_count;  // then bit n + 10 * cell is the next state, for n live cells of the nine
uniform uint table[32];  // else a bit for each neighbourhood: three rows, the top one highest

#define NEEDED_ROWS(DO) EIGHT(DO, 3) EIGHT(DO, 11) DO(19) DO(20)

uint pick(uint where, uint otherwise, uint then) {
    return otherwise ^ where & (otherwise ^ then);
}

// The ones and twos of a sum.
uvec2 add(uint a, uint b, uint c) {
    return uvec2(a ^ b ^ c, pick(a ^ b, a, c));
}

void by_counting(uint bits) {
#define STATE(n) (0u - (bits >> uint(n) & 1u))
#define ONE(n) pick(cell, STATE(n), STATE(n + 10))
#define TWO(n) pick(ones.x, ONE(n), ONE(n + 1))
#define FOUR(n) pick(twos, TWO(n), TWO(n + 2))
#define SUM_OF(i) add(west_of(rows[i]), rows[i], east_of(rows[i]))
#define COUNT(i) { \
    uvec2 below = SUM_OF(i + 1), ones = add(above.x, here.x, below.x); \
    uvec2 more = add(above.y, here.y, below.y); \
    uint cell = rows[i], twos = ones.y ^ more.x, carry = ones.y & more.x; \
    rows[i] = pick(more.y & carry, pick(more.y ^ carry, FOUR(0), FOUR(4)), TWO(8)); \
    above = here; \
    here = below; }
    uvec2 above = SUM_OF(2), here = SUM_OF(3);
    NEEDED_ROWS(COUNT)
}

// Down each column of cells in turn, sliding a neighbourhood along.
void by_looking_up(uint first_word) {
    Row next[24];
#define EMPTY(i) next[i] = 0u;
    NEEDED_ROWS(EMPTY)
    for (uint x = 2u; x < 28u; x++) {
        uint around = (rows[2] >> x & 7u) << 3 | rows[3] >> x & 7u;
#define LOOK_UP(i) \
        around = (around & 63u) << 3 | rows[i + 1] >> x & 7u; \
        next[i] |= (table[first_word + (around >> 5)] >> (around & 31u) & 1u) << (x + 1u);
        NEEDED_ROWS(LOOK_UP)
    }
#define TAKE(i) rows[i] = next[i];
    NEEDED_ROWS(TAKE)
}

void generations() {
    for (int g = 0; g < stride; g++) {
        EVERY_ROW(CLIP)
        bool odd = (g & 1) == 1;
        if (counting) by_counting(odd ? by_count.y : by_count.x);
        else by_looking_up(odd ? 16u : 0u);
#ifdef AFTER_GENERATION
        AFTER_GENERATION(g)
#endif
    }
}
