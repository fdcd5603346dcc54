// Life itself, in gates of two inputs: 12 a row, beside the 5 of its Line.
//
// Rows are advanced in pairs. Both of a pair look at the same two middle rows, so the compiler
// computes the six gates on those only once. A search over correct circuits found this one, and its
// later signals have no simple meaning.

Row rule(Line above, Line here, Line below, bool odd, bool lower) {
    Line first = lower ? above : here, second = lower ? here : below, outer = lower ? below : above;

    Row pair_1 = first.three_1 ^ second.three_1;
    Row s = (pair_1 | first.three_1) ^ first.three_2;
    Row t = s ^ second.three_2;
    Row u = t ^ first.three_2 | s;

    Row ones = pair_1 ^ outer.three_1;
    Row v = ones & outer.three_1 ^ outer.three_2;
    return (ones | here.cell) & ~(t ^ v) & (outer.three_2 & ~v ^ u);
}
