/* Walking a tree along a beam, eight boxes at a time, in floats. */
#ifndef CAROM_WALK_H
#define CAROM_WALK_H

#include "base/simd.h"
#include "space/search.h"

/* The beam is widened by this share of its coordinates, which covers all the rounding of the test. */
static const double FLOAT_SLACK = 0x1p-20;

/* A beam slower than this along an axis is treated as this slow, which keeps its inverse finite. */
static const double LEAST_SPEED = 1e-20;

typedef struct {
    F8 leading[3], trailing[3], inverse[3];
    unsigned near_side[3];
} Probe;

typedef struct {
    uint32_t child;
    float time;
} Pending;

INLINE void probe_axis(Probe *probe, int axis, double from, double delta, double half)
{
    double reach = copysign(half + (fabs(from) + fabs(delta) + half) * FLOAT_SLACK, delta);
    probe->leading[axis] = f8_all((float)(from + reach));
    probe->trailing[axis] = f8_all((float)(from - reach));
    probe->inverse[axis] = f8_all(1 / (float)copysign(greater(fabs(delta), LEAST_SPEED), delta));
    probe->near_side[axis] = signbit(delta) != 0;
}

INLINE void probe_begin(Probe *probe, const Beam *beam)
{
    probe_axis(probe, 0, beam->from.x, beam->delta.x, beam->half.x);
    probe_axis(probe, 1, beam->from.y, beam->delta.y, beam->half.y);
    probe_axis(probe, 2, beam->from.z, beam->delta.z, beam->half.z);
}

INLINE F8 probe_enter(const Probe *probe, const TreeNode *node, int axis)
{
    return f8_mul(f8_sub(f8_load(node->sides[probe->near_side[axis]][axis]), probe->leading[axis]),
                  probe->inverse[axis]);
}

INLINE F8 probe_leave(const Probe *probe, const TreeNode *node, int axis)
{
    return f8_mul(f8_sub(f8_load(node->sides[probe->near_side[axis] ^ 1][axis]), probe->trailing[axis]),
                  probe->inverse[axis]);
}

/* The lanes that the beam meets, and when. */
INLINE unsigned probe_node(const Probe *probe, const TreeNode *node, uint32_t mask, float limit, float *times)
{
    F8 enter = f8_max(f8_max(probe_enter(probe, node, 0), probe_enter(probe, node, 1)),
                      f8_max(probe_enter(probe, node, 2), f8_all(0)));
    F8 leave = f8_min(f8_min(probe_leave(probe, node, 0), probe_leave(probe, node, 1)),
                      f8_min(probe_leave(probe, node, 2), f8_all(limit)));
    f8_store(times, enter);
    return f8_le_bits(enter, leave) & u8_meet_bits(node->contents, mask);
}

/* Gives the nearest of the lanes and stacks the rest, unsorted. */
INLINE uint32_t take_nearest(const TreeNode *node, unsigned lanes, const float *times, Pending **top)
{
    unsigned best = (unsigned)__builtin_ctz(lanes);
    while (lanes &= lanes - 1) {
        unsigned lane = (unsigned)__builtin_ctz(lanes);
        unsigned later = times[lane] < times[best] ? best : lane;
        best ^= lane ^ later;
        *(*top)++ = (Pending){node->children[later], times[later]};
    }
    return node->children[best];
}

INLINE void tree_walk(const Tree *tree, const Beam *beam, uint32_t mask, const double *limit,
                      TreeVisitor *visitor, void *context)
{
    if (!(tree->contents & mask))
        return;
    Probe probe;
    probe_begin(&probe, beam);
    Pending stack[TREE_DEPTH_LIMIT * TREE_WIDTH], *top = stack;
    float until = (float)*limit;
    for (uint32_t child = tree->root;;) {
        if (child & TREE_ITEM) {
            visitor(context, child & ~TREE_ITEM);
            until = (float)*limit;
        } else {
            float times[TREE_WIDTH];
            unsigned lanes = probe_node(&probe, &tree->nodes[child], mask, until, times);
            if (lanes) {
                child = take_nearest(&tree->nodes[child], lanes, times, &top);
                continue;
            }
        }
        do {
            if (top == stack)
                return;
        } while ((--top)->time > until);
        child = top->child;
    }
}

#endif
