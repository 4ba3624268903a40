/* A bounding volume hierarchy (BVH) with eight boxes to a node, one in each SIMD lane, in 32-bit floats
 * rounded outward. It only culls: the narrowphase settles in doubles whatever it lets through, so no answer
 * depends on how it is built. An item is what a leaf stands for: a brush, a packet or a body. */
#ifndef CAROM_BROADPHASE_BVH_H
#define CAROM_BROADPHASE_BVH_H

#include "base/vec.h"

enum { BVH_WIDTH = 8, BVH_DEPTH_LIMIT = 40 };

/* Marks a child that is an item's number, not a node's. */
#define BVH_ITEM 0x80000000U

typedef struct {
    float low[3], high[3];
} FloatBox;

/* A lane's `contents` are those of all the items under it. A lane without any is unused. */
typedef struct {
    float sides[2][3][BVH_WIDTH]; /* low or high, axis, lane */
    uint32_t children[BVH_WIDTH];
    uint32_t contents[BVH_WIDTH];
} BvhNode;

/* All zero is an empty bvh. */
typedef struct {
    BvhNode *nodes;
    uint32_t count, capacity, root;
    uint32_t contents;
} Bvh;

/* One lane of a node. */
typedef struct {
    FloatBox box;
    uint32_t child, contents;
} BvhEntry;

/* What a static BVH is built from. */
typedef struct {
    float low[3];
    uint32_t item;
    float negated_high[3];
    uint32_t contents;
} BvhLeaf;

/* Marks the item of a leaf that is to be grouped with its neighbours. */
#define BVH_GROUPED 0x40000000U

/* Makes one item of up to BVH_WIDTH marked leaves, which lie in the box. False when memory runs out. */
typedef bool BvhGrouper(void *context, const BvhLeaf *leaves, size_t count, FloatBox box, uint32_t *item);

/* Builds a BVH that never changes. Reorders the leaves. If none is marked, it needs no grouper. False when
 * memory runs out. */
bool bvh_build(Bvh *bvh, BvhLeaf *leaves, size_t count, BvhGrouper *grouper, void *context);

bool bvh_reserve(Bvh *bvh, size_t capacity);
/* Gives back the room that no node uses. */
bool bvh_trim(Bvh *bvh);
void bvh_free(Bvh *bvh);

/* Rounding to a float moves a number by at most 2^-24 of itself, so twice that ahead of it suffices. */
INLINE FloatBox float_box(Bounds bounds)
{
    Vec low = vec_along(bounds.low, vec_abs(bounds.low), -0x1p-23);
    Vec high = vec_along(bounds.high, vec_abs(bounds.high), 0x1p-23);
    return (FloatBox){{(float)low.x, (float)low.y, (float)low.z},
                      {(float)high.x, (float)high.y, (float)high.z}};
}

INLINE BvhLeaf bvh_leaf(Bounds bounds, uint32_t item, uint32_t contents)
{
    FloatBox box = float_box(bounds);
    return (BvhLeaf){
        {box.low[0], box.low[1], box.low[2]}, item, {-box.high[0], -box.high[1], -box.high[2]}, contents};
}

#define FLOAT_BOX_EMPTY ((FloatBox){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

INLINE FloatBox float_box_join(FloatBox a, FloatBox b)
{
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        a.low[axis] = a.low[axis] < b.low[axis] ? a.low[axis] : b.low[axis];
        a.high[axis] = a.high[axis] > b.high[axis] ? a.high[axis] : b.high[axis];
    }
    return a;
}

INLINE bool float_box_holds(FloatBox outer, FloatBox inner)
{
    bool holds = true;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++)
        holds &= outer.low[axis] <= inner.low[axis] && inner.high[axis] <= outer.high[axis];
    return holds;
}

INLINE BvhEntry node_entry(const BvhNode *node, unsigned lane)
{
    return (BvhEntry){{{node->sides[0][0][lane], node->sides[0][1][lane], node->sides[0][2][lane]},
                       {node->sides[1][0][lane], node->sides[1][1][lane], node->sides[1][2][lane]}},
                      node->children[lane],
                      node->contents[lane]};
}

INLINE void node_set(BvhNode *node, unsigned lane, BvhEntry entry)
{
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        node->sides[0][axis][lane] = entry.box.low[axis];
        node->sides[1][axis][lane] = entry.box.high[axis];
    }
    node->children[lane] = entry.child;
    node->contents[lane] = entry.contents;
}

#define BVH_ENTRY_UNUSED ((BvhEntry){FLOAT_BOX_EMPTY, 0, 0})

/* The entry that stands for a whole node in its parent. */
BvhEntry bvh_summary(const Bvh *bvh, uint32_t node);

/* An axis-aligned box of half size `half` whose middle moves from `from`, at time 0, by `delta`, at time 1.
 */
typedef struct {
    Vec from, delta, half;
} SweptAabb;

typedef void BvhVisitor(void *context, uint32_t item);

/* Visits, roughly nearest first, at least the items that the swept AABB meets before the time `*limit`, which
 * the visitor may lower. Items without contents in the mask are never visited. */
typedef void BvhTraversal(const Bvh *bvh, const SweptAabb *swept, uint32_t mask, const double *limit,
                          BvhVisitor *visitor, void *context);

/* The traversal that culls nothing. The faster ones are in traversal.h. */
BvhTraversal bvh_visit_all;

#endif
