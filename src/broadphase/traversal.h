/* BVH traversal for a swept AABB, eight boxes at a time, in floats. bvh_traverse chooses among three ways,
 * which lead to the same answer:
 *
 * - bvh_depth_first goes nearest first, so that a hit spares it the rest, but it branches on every node.
 * - bvh_breadth_first collects every item along the move, without a branch that depends on the boxes, and
 * then visits them in order.
 * - bvh_gather collects the items in the box around a short move, which meets too few for order to pay. */
#ifndef CAROM_BROADPHASE_TRAVERSAL_H
#define CAROM_BROADPHASE_TRAVERSAL_H

#include "base/simd.h"
#include "broadphase/query.h"

/* The swept AABB is widened by this share of its coordinates, which covers all the rounding of the tests. */
static const double FLOAT_SLACK = 0x1p-20;

/* A move slower than this along an axis is treated as this slow, which keeps its inverse finite. */
static const double LEAST_SPEED = 1e-20;

/* A swept AABB in lanes x, y and z: its corners at time 0, and its move. */
typedef struct {
    D4 low, high, delta;
} WideSweptAabb;

INLINE WideSweptAabb wide_swept_aabb(D4 from, D4 delta, D4 below, D4 above)
{
    D4 slack = d4_mul(d4_add(d4_add(d4_abs(from), d4_abs(delta)), d4_add(below, above)), d4_all(FLOAT_SLACK));
    return (WideSweptAabb){d4_sub(d4_sub(from, below), slack), d4_add(d4_add(from, above), slack), delta};
}

INLINE WideSweptAabb wide_swept_aabb_of(const SweptAabb *swept)
{
    D4 half = d4_of(swept->half, 0);
    return wide_swept_aabb(d4_of(swept->from, 0), d4_of(swept->delta, 0), half, half);
}

/* The corners of the box around the whole move. */
INLINE D4 swept_lowest(const WideSweptAabb *swept)
{
    return d4_add(swept->low, d4_min(swept->delta, d4_all(0)));
}

INLINE D4 swept_highest(const WideSweptAabb *swept)
{
    return d4_add(swept->high, d4_max(swept->delta, d4_all(0)));
}

enum { GATHER_ROOM = 96 };

typedef struct {
    uint32_t items[GATHER_ROOM + BVH_WIDTH];
    unsigned count;
} Gathered;

/* Appends the chosen children. The first is written once more by itself, which gets it there sooner: the next
 * level of the BVH is waiting for it. */
INLINE size_t enqueue(uint32_t *end, const BvhNode *node, unsigned lanes)
{
    unsigned count = x8_pack(end, node->children, lanes);
    *end = node->children[__builtin_ctz(lanes | 1U << (BVH_WIDTH - 1))];
    return count;
}

INLINE F8 gap_along(const BvhNode *node, int axis, F8 low, F8 high)
{
    return f8_max(f8_sub(f8_load(node->sides[0][axis]), high), f8_sub(low, f8_load(node->sides[1][axis])));
}

/* Breadth first, so that the nodes of one level are tested at once. False if there are too many. */
INLINE bool bvh_gather(const BvhNode *nodes, uint32_t root, const WideSweptAabb *swept, uint32_t mask,
                       Gathered *gathered)
{
    float low[4], high[4];
    d4_store_floats(low, swept_lowest(swept));
    d4_store_floats(high, swept_highest(swept));
    const F8 low_x = f8_all(low[0]), low_y = f8_all(low[1]), low_z = f8_all(low[2]);
    const F8 high_x = f8_all(high[0]), high_y = f8_all(high[1]), high_z = f8_all(high[2]);
    uint32_t queue[GATHER_ROOM + BVH_WIDTH];
    size_t queued = 1, count = 0;
    queue[0] = root;
    for (size_t next = 0; next < queued; next++) {
        if (UNLIKELY(queued + count > GATHER_ROOM))
            return false;
        const BvhNode *node = &nodes[queue[next]];
        F8 gap = f8_max(f8_max(gap_along(node, 0, low_x, high_x), gap_along(node, 1, low_y, high_y)),
                        gap_along(node, 2, low_z, high_z));
        unsigned lanes = f8_le_bits(gap, f8_all(0)) & u8_meet_bits(node->contents, mask);
        unsigned items = u8_top_bits(node->children);
        queued += enqueue(queue + queued, node, lanes & ~items);
        count += x8_pack(gathered->items + count, node->children, lanes & items);
    }
    gathered->count = (unsigned)count;
    return true;
}

/* A swept AABB made ready for the slab test, which finds when it enters and leaves a box along each axis. */
typedef struct {
    F8 leading[3], trailing[3];
    F8 inverse[3];        /* of the speed, negated */
    size_t near_sides[3]; /* in floats from the start of a node */
} SlabTest;

enum { HIGH_SIDES = 3 * BVH_WIDTH };

/* The move, but never zero. */
INLINE D4 swept_speed(const WideSweptAabb *swept)
{
    return d4_select(d4_gt(d4_all(0), swept->delta), d4_min(swept->delta, d4_all(-LEAST_SPEED)),
                     d4_max(swept->delta, d4_all(LEAST_SPEED)));
}

INLINE void slabs_begin(SlabTest *slabs, const WideSweptAabb *swept)
{
    D4 backward = d4_gt(d4_all(0), swept->delta), speed = swept_speed(swept);
    float leading[4], trailing[4], inverse[4];
    d4_store_floats(leading, d4_select(backward, swept->low, swept->high));
    d4_store_floats(trailing, d4_select(backward, swept->high, swept->low));
    d4_store_floats(inverse, d4_div(d4_all(-1), speed));
    size_t signs = d4_bits(backward);
#pragma GCC unroll 3
    for (size_t axis = 0; axis < 3; axis++) {
        slabs->leading[axis] = f8_all(leading[axis]);
        slabs->trailing[axis] = f8_all(trailing[axis]);
        slabs->inverse[axis] = f8_all(inverse[axis]);
        slabs->near_sides[axis] = (signs >> axis & 1) * HIGH_SIDES;
    }
}

INLINE F8 slabs_side(const SlabTest *slabs, const BvhNode *node, size_t axis, size_t side, F8 front)
{
    const float *sides = (const float *)(const void *)node->sides;
    return f8_mul(f8_sub(front, f8_load(sides + side + axis * BVH_WIDTH)), slabs->inverse[axis]);
}

INLINE F8 slabs_enter(const SlabTest *slabs, const BvhNode *node, size_t axis)
{
    return slabs_side(slabs, node, axis, slabs->near_sides[axis], slabs->leading[axis]);
}

INLINE F8 slabs_leave(const SlabTest *slabs, const BvhNode *node, size_t axis)
{
    return slabs_side(slabs, node, axis, slabs->near_sides[axis] ^ HIGH_SIDES, slabs->trailing[axis]);
}

/* The lanes that the swept AABB meets, and when. */
INLINE unsigned slabs_test_node(const SlabTest *slabs, const BvhNode *node, uint32_t mask, float limit,
                                F8 *enter)
{
    *enter = f8_max(f8_max(slabs_enter(slabs, node, 0), slabs_enter(slabs, node, 1)),
                    f8_max(slabs_enter(slabs, node, 2), f8_all(0)));
    F8 leave = f8_min(f8_min(slabs_leave(slabs, node, 0), slabs_leave(slabs, node, 1)),
                      f8_min(slabs_leave(slabs, node, 2), f8_all(limit)));
    return f8_le_bits(*enter, leave) & u8_meet_bits(node->contents, mask);
}

typedef struct {
    uint32_t child;
    float time;
} Pending;

/* Gives the nearest of the lanes and stacks the rest, unsorted. */
INLINE uint32_t take_nearest(const BvhNode *node, unsigned lanes, F8 enter, Pending **top)
{
    unsigned best = (unsigned)__builtin_ctz(lanes);
    float times[BVH_WIDTH];
    f8_store(times, enter);
    while (lanes &= lanes - 1) {
        unsigned lane = (unsigned)__builtin_ctz(lanes);
        unsigned later = times[lane] < times[best] ? best : lane;
        best ^= lane ^ later;
        *(*top)++ = (Pending){node->children[later], times[later]};
    }
    return node->children[best];
}

static NOINLINE void bvh_depth_first(const BvhNode *nodes, uint32_t root, const WideSweptAabb *swept,
                                     uint32_t mask, const double *limit, BvhVisitor *visitor, void *context)
{
    SlabTest slabs;
    slabs_begin(&slabs, swept);
    Pending stack[BVH_DEPTH_LIMIT * BVH_WIDTH], *top = stack;
    float until = (float)*limit;
    for (uint32_t child = root;;) {
        if (child & BVH_ITEM) {
            visitor(context, child & ~BVH_ITEM);
            until = (float)*limit;
        } else {
            F8 enter;
            unsigned lanes = slabs_test_node(&slabs, &nodes[child], mask, until, &enter);
            if (lanes) {
                child = take_nearest(&nodes[child], lanes, enter, &top);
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

/* Nearest first until one lowers the limit. Few are then left before it, so their order does not matter. */
INLINE void visit_in_order(uint32_t *found, float *times, size_t count, const double *limit,
                           BvhVisitor *visitor, void *context)
{
    for (double before = *limit; count && *limit == before;) {
        size_t best = 0;
        float least = times[0];
        for (size_t i = 1; i < count; i++) {
            best = times[i] < least ? i : best;
            least = times[i] < least ? times[i] : least;
        }
        uint32_t item = found[best];
        found[best] = found[--count];
        times[best] = times[count];
        visitor(context, item & ~BVH_ITEM);
    }
    for (size_t i = 0; i < count; i++)
        if (times[i] <= (float)*limit)
            visitor(context, found[i] & ~BVH_ITEM);
}

/* False, with nothing visited, if there are too many. */
INLINE bool bvh_breadth_first(const BvhNode *nodes, uint32_t root, const WideSweptAabb *swept, uint32_t mask,
                              const double *limit, BvhVisitor *visitor, void *context)
{
    SlabTest slabs;
    slabs_begin(&slabs, swept);
    uint32_t queue[GATHER_ROOM + BVH_WIDTH], found[GATHER_ROOM + BVH_WIDTH];
    float times[GATHER_ROOM + BVH_WIDTH], until = (float)*limit;
    size_t queued = 1, count = 0;
    queue[0] = root;
    for (size_t next = 0; next < queued; next++) {
        if (UNLIKELY(queued + count > GATHER_ROOM))
            return false;
        const BvhNode *node = &nodes[queue[next]];
        F8 enter;
        unsigned lanes = slabs_test_node(&slabs, node, mask, until, &enter),
                 items = u8_top_bits(node->children);
        queued += enqueue(queue + queued, node, lanes & ~items);
        x8_pack(times + count, &enter, lanes & items);
        count += x8_pack(found + count, node->children, lanes & items);
    }
    visit_in_order(found, times, count, limit, visitor, context);
    return true;
}

/* A move no longer than its box is wide is gathered. One of up to this many widths goes breadth first, and so
 * does any in a BVH of up to this many nodes, since few of them then lie along it. */
enum { BREADTH_FIRST_WIDTHS = 12, BREADTH_FIRST_NODES = 1 << 15 };

INLINE bool swept_within(const WideSweptAabb *swept, double widths)
{
    return !d4_bits(d4_gt(d4_abs(swept->delta), d4_mul(d4_sub(swept->high, swept->low), d4_all(widths))));
}

INLINE void bvh_traverse(const Bvh *bvh, uint32_t root, WideSweptAabb swept, uint32_t mask,
                         const double *limit, BvhVisitor *visitor, void *context)
{
    Gathered gathered;
    if (swept_within(&swept, 1)) {
        if (bvh_gather(bvh->nodes, root, &swept, mask, &gathered)) {
            for (unsigned i = 0; i < gathered.count; i++)
                visitor(context, gathered.items[i] & ~BVH_ITEM);
            return;
        }
    } else if ((bvh->count <= BREADTH_FIRST_NODES || swept_within(&swept, BREADTH_FIRST_WIDTHS)) &&
               bvh_breadth_first(bvh->nodes, root, &swept, mask, limit, visitor, context)) {
        return;
    }
    WideSweptAabb kept = swept;
    bvh_depth_first(bvh->nodes, root, &kept, mask, limit, visitor, context);
}

#endif
