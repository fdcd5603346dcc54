#version 430 core
// Advances strips of texels (see cells.glsl) by STRIDE generations, from 1 to 16, with no margins.
//
// As in step.comp, an invocation streams down its strip through a stage for each generation. But its
// Rows are 32 useful cells: the cell beyond each end comes from the next invocation of its team.
//
// piece  A row of strips of `area`, or a listed block, with a spare texel on each side.
// team   A work group. The pieces are laid end to end, and that line is cut into teams which overlap
//        by one invocation. Wrong cells creep in only from the ends of a team or of a piece, and 16
//        generations take them no further than one texel, which is not written.
//
// Defined by the host: STRIDE, DEAD_EDGES, POOL, GATE_INPUTS, WORDS = 1, GROUP (a team's size), and
// SHUFFLE, which is right only if a team lies in order within one subgroup.

#if SHUFFLE
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#endif

layout(local_size_x = GROUP) in;

#include "cells.glsl"
#include "list.glsl"
#include "pool.glsl"
#include "rows.glsl"
#include "family.glsl"

const int LEAD = (STRIDE + 7) / 8;  // rows of texels that are read above a strip, and below it

layout(rgba32ui, binding = 0) writeonly uniform uimage2D back;
uniform int listed;        // how many blocks of the list to advance, or 0 for `area`
uniform ivec4 area;        // left, top, right and bottom, in texels
uniform int strip_height;  // in texels

Line aboves[16], heres[16];  // of each stage
Row columns;                 // the bits that lie between the left and right edges
Row rows[16];                // what left the pipeline last time, then the 8 that are in it now
Row wests[8], easts[8];      // those 8 in the neighbouring invocations
int member;                  // this invocation's place in its team

#if SHUFFLE
void exchange(int stage) {
#define SHUFFLE_ROW(i) wests[i] = subgroupShuffleUp(rows[8 + i], 1u); \
                       easts[i] = subgroupShuffleDown(rows[8 + i], 1u);
    EIGHT(SHUFFLE_ROW, 0)
}
#else
// Even and odd stages have a mailbox each, so that one barrier a stage is enough.
shared uvec4 mail[4 * (GROUP + 2)];

void exchange(int stage) {
    int upper = stage % 2 * 2 * (GROUP + 2) + member + 1, lower = upper + GROUP + 2;
    mail[upper] = uvec4(rows[8], rows[9], rows[10], rows[11]);
    mail[lower] = uvec4(rows[12], rows[13], rows[14], rows[15]);
    memoryBarrierShared();
    barrier();
    uvec4 west_upper = mail[upper - 1], west_lower = mail[lower - 1];
    uvec4 east_upper = mail[upper + 1], east_lower = mail[lower + 1];
#define COLLECT(i) wests[i] = ((i) < 4 ? west_upper : west_lower)[(i) % 4]; \
                   easts[i] = ((i) < 4 ? east_upper : east_lower)[(i) % 4];
    EIGHT(COLLECT, 0)
}
#endif

#define CLIP(i) rows[8 + i] = within_edges(rows[8 + i], columns, top + i);
#define ADVANCE(i) { \
    Row cells = rows[8 + i]; \
    Line below = line(cells << 1 | wests[i] >> 31, cells, cells >> 1 | easts[i] << 31); \
    rows[8 + i] = rule(above, here, below, stage % 2 == 1, (i) % 2 == 1); \
    above = here; \
    here = below; }

// Each Row that goes in is replaced by the next generation of the one before it.
void advance(inout Line above, inout Line here, int top, int stage) {
    EIGHT(CLIP, 0)
    exchange(stage);
    EIGHT(ADVANCE, 0)
}

void main() {
    member = int(gl_LocalInvocationID.x);
    int place = int(gl_WorkGroupID.x) * (GROUP - 1) + member;
    int strips = (listed > 0 ? BLOCK.x : area.z - area.x) / 2 + 1, piece = place / strips;

    // The piece is `first` up to `stop`. Invocations past the last one still help, but write nothing.
    ivec2 first = ivec2(area.x, min(area.y + piece * strip_height, area.w));
    ivec2 stop = ivec2(area.z, min(first.y + strip_height, area.w));
    if (listed > 0) {
        first = listed_block(min(piece, listed - 1)) * BLOCK;
        stop = piece < listed ? first + BLOCK : first;
    }
    int left = first.x - 1 + place % strips * 2;
    bool writes_left = member > 0 && left >= first.x;
    bool writes_right = member < GROUP - 1 && left + 1 < stop.x;
    enter(first);
    ivec2 shift = to_world() * 64;
    columns = span(-left * TEXEL.x - shift.x, world.x - left * TEXEL.x - shift.x);

#define RESET(i) aboves[i] = heres[i] = line(0u, 0u, 0u); rows[i] = 0u;
    EIGHT(RESET, 0) EIGHT(RESET, 8)

    for (int down = -LEAD; down < strip_height + LEAD; down++) {
        int y = first.y + down, read_y = min(y, stop.y + LEAD);
        uvec4 left_texel = texelFetch(front, wrapped(ivec2(left, read_y)), 0);
        uvec4 right_texel = texelFetch(front, wrapped(ivec2(left + 1, read_y)), 0);
        uvec4 even = left_texel & 0xFFFFu | right_texel << 16;
        uvec4 odd = left_texel >> 16 | right_texel & 0xFFFF0000u;
#define SPREAD(i) rows[8 + i] = ((i) % 2 == 0 ? even : odd)[(i) / 2];
        EIGHT(SPREAD, 0)

#define STAGE(g) if (g < STRIDE) advance(aboves[g], heres[g], y * TEXEL.y + shift.y - (g), g);
        EIGHT(STAGE, 0) EIGHT(STAGE, 8)
#if !SHUFFLE && STRIDE % 2 == 1
        barrier();
#endif

        // rows[DONE] onwards now hold the texels LEAD rows up, finished.
        const int DONE = STRIDE - 8 * (LEAD - 1);
        even = uvec4(rows[DONE], rows[DONE + 2], rows[DONE + 4], rows[DONE + 6]);
        odd = uvec4(rows[DONE + 1], rows[DONE + 3], rows[DONE + 5], rows[DONE + 7]);
        if (down >= LEAD && y - LEAD < stop.y) {
            if (writes_left) imageStore(back, ivec2(left, y - LEAD), even & 0xFFFFu | odd << 16);
            if (writes_right) {
                imageStore(back, ivec2(left + 1, y - LEAD), even >> 16 | odd & 0xFFFF0000u);
            }
        }
#define HOLD(i) rows[i] = rows[8 + i];
        EIGHT(HOLD, 0)
    }
}
