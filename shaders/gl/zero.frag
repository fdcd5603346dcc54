#version 330 core
// Empties an integer texture, on which the result of glClear is undefined.

out uvec4 zero;

void main() {
    zero = uvec4(0u);
}
