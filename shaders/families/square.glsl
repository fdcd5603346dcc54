// larger.glsl for a square that fits the window of window.glsl, several times faster: it counts the
// cells of a whole Row at once, with a Row for each binary digit of the counts.
//
// The digits that must be 0 cost nothing, since the compiler drops the work on them.

#include "window.glsl"

#define GROUP Texel
#define WORD_TYPE uvec4
#include "decay.glsl"

const int DIGITS = 9, SIDE = 2 * REACH + 1;

uniform usampler2D numbers;  // as in larger.glsl
uniform int ranges;

struct Count {
    Row digit[DIGITS];
};

const Count NONE = Count(Row[DIGITS](0u, 0u, 0u, 0u, 0u, 0u, 0u, 0u, 0u));

Row alive(int y) {
    Row cells = rows[y].layer[0];
    for (int k = 1; k < LAYERS; k++) cells &= ~rows[y].layer[k];
    return cells;
}

// Down a column, with one cell more and one less.
Count slid(Count count, Row entering, Row leaving) {
    Row carry = entering ^ leaving;
    for (int d = 0; d < 5; d++) {
        if (1 << d > SIDE) carry = 0u;
        count.digit[d] ^= carry;
        carry &= ~count.digit[d] ^ leaving;
    }
    return count;
}

// Each count of a, plus that of b which lies so many cells to the east.
Count added(Count a, Count b, int east) {
    Row carry = 0u;
    for (int d = 0; d < DIGITS; d++) {
        Row other = b.digit[d] >> uint(east), either = a.digit[d] ^ other;
        Row both = a.digit[d] & other;
        a.digit[d] = either ^ carry;
        carry = both | either & carry;
    }
    return a;
}

// From the counts of columns, those of squares: by spans that double in width.
Count across(Count span) {
    Count total = NONE;
#define DOUBLE(width) \
    if ((SIDE & width) != 0) total = added(total, span, SIDE & width - 1); \
    span = added(span, span, width);
    DOUBLE(1) DOUBLE(2) DOUBLE(4) DOUBLE(8) DOUBLE(16)
    return total;
}

Texel advanced(ivec2 texel) {
    load_window(texel);
    Count column = NONE, squares[8];
#define ENTER(y) if (y >= 8 - REACH && y < 8 + REACH) column = slid(column, alive(y), 0u);
    EVERY_ROW(ENTER)
#define SLIDE(y) \
    column = slid(column, alive(y + 8 + REACH), y > 0 ? alive(max(y + 7 - REACH, 0)) : 0u); \
    squares[y] = across(column);
    EIGHT(SLIDE, 0)
    uvec4 digits[DIGITS];
#define DIGIT_OF_ROW(y) (squares[y - 8].digit[d] << uint(REACH))
    for (int d = 0; d < DIGITS; d++) digits[d] = OWN(DIGIT_OF_ROW);

    Texel now = nearby(texel, ivec2(0));
    uvec4 lives = uvec4(0u);
    for (int i = 0; i < ranges; i++) {
        uvec4 range = texelFetch(numbers, ivec2(0, 2 * REACH + 8 + i), 0);
        uvec4 enough = uvec4(~0u), too_many = uvec4(0u);
        for (int d = 0; d < DIGITS; d++) {
            uint least = -(range.x >> uint(d) & 1u), most = -(range.y >> uint(d) & 1u);
            enough = digits[d] & enough | ~least & (digits[d] | enough);
            too_many = digits[d] & too_many | ~most & (digits[d] | too_many);
        }
        lives |= enough & ~too_many & (counted(now) ^ range.z);
    }
    return decayed(now, lives);
}
