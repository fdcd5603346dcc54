// For `gpulife bench`: nothing but full adders in registers, the stuff that Life is made of.
// One call is ROUNDS x 4 x 4 x 5 operations on 32-bit words, in four independent chains.

#define ADD(a, b, c) { uvec4 partial = a ^ b; a = a & b | partial & c; b = partial ^ c; }

uvec4 churn(uint seed) {
    uvec4 a = seed * uvec4(3u, 5u, 7u, 11u), b = a * 13u, c = a * 17u, d = a * 19u;
    for (int i = 0; i < ROUNDS; i++) {
        ADD(a, b, c) ADD(c, d, a) ADD(b, a, d) ADD(d, c, b)
    }
    return a ^ b ^ c ^ d;
}
