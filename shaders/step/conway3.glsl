// Life itself, in gates of three inputs: 6 a row, beside the 2 of its Line. Each is one instruction
// on NVIDIA's GPUs. A search over correct circuits found this one.
//
// Compilers fail to see some other spellings of these gates as one: `make kernels` tells.

Row rule(Line above, Line here, Line below, bool odd, bool lower) {
    Row a = above.three_1, h = here.three_1, b = below.three_1;
    Row a2 = above.three_2, h2 = here.three_2, b2 = below.three_2;

    Row ones_even = ~(a ^ h ^ b);
    Row ones_alike = ~(a ^ b | a ^ h);
    Row one_two = (a2 | b2) ^ (a2 & b2 | h2);
    Row few = ~(a2 & b2 | h & (a2 | b2));
    Row three_or_four = one_two ^ ones_alike & (one_two | few);
    return three_or_four & (here.cell | ~ones_even);
}
