// Counts of cells, from which the picture is shaded.
//
// bin    A square of 2^level cells a side, no larger than a pixel unless it is one cell.
// map    A count map: an RGBA32UI texture with 2 x 2 bins a texel, the top left, top right, bottom
//        left and bottom right. A pixel overlaps at most 3 x 3 bins, which 2 x 2 texels always hold.
// count  The low 20 bits: live cells, divided by 4 (rounding up) for each level above 9. The high
//        12 bits: in the activity view, live cells that are changing, up to 4095; in the age view,
//        6 bits of age and then 6 of trail. Where states have colours, they are 4 bits each of the cells'
//        mean red, green and blue. Of cells from 0 to 1, a count is their mean state, rounded up.

const uint LIVE = 0xFFFFFu;

uvec4 pack_counts(uvec4 live, uvec4 extra) {
    return live | min(extra, 4095u) << 20;
}

// From sums of colours, and what they must be divided by to lie from 0 to 15.
uint pack_colour(uvec3 sum, uint divisor) {
    uvec3 mean = (2u * sum + divisor) / max(2u * divisor, 1u);
    return mean.r << 20 | mean.g << 24 | mean.b << 28;
}
