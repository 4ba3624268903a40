#include "broadphase/bvh.h"

#include "base/memory.h"

static bool set_capacity(Bvh *bvh, size_t capacity)
{
    BvhNode *nodes = memory_aligned(capacity, sizeof *nodes);
    if (!nodes)
        return false;
    if (bvh->count)
        memcpy(nodes, bvh->nodes, bvh->count * sizeof *nodes);
    memory_free(bvh->nodes);
    bvh->nodes = nodes;
    bvh->capacity = (uint32_t)capacity;
    return true;
}

bool bvh_reserve(Bvh *bvh, size_t capacity)
{
    return capacity <= bvh->capacity || set_capacity(bvh, capacity + bvh->capacity / 2);
}

bool bvh_trim(Bvh *bvh)
{
    return bvh->count == bvh->capacity || set_capacity(bvh, bvh->count);
}

void bvh_free(Bvh *bvh)
{
    memory_free(bvh->nodes);
    *bvh = (Bvh){0};
}

BvhEntry bvh_summary(const Bvh *bvh, uint32_t node)
{
    BvhEntry summary = {FLOAT_BOX_EMPTY, node, 0};
    for (unsigned lane = 0; lane < BVH_WIDTH; lane++) {
        BvhEntry entry = node_entry(&bvh->nodes[node], lane);
        summary.box = float_box_join(summary.box, entry.box);
        summary.contents |= entry.contents;
    }
    return summary;
}

/* NOLINTNEXTLINE(misc-no-recursion): once a level, up to BVH_DEPTH_LIMIT */
static void visit_subtree(const Bvh *bvh, uint32_t node, uint32_t mask, BvhVisitor *visitor, void *context)
{
    for (unsigned lane = 0; lane < BVH_WIDTH; lane++) {
        BvhEntry entry = node_entry(&bvh->nodes[node], lane);
        if (entry.contents && !(entry.child & BVH_ITEM))
            visit_subtree(bvh, entry.child, mask, visitor, context);
        else if (entry.contents & mask)
            visitor(context, entry.child & ~BVH_ITEM);
    }
}

void bvh_visit_all(const Bvh *bvh, const SweptAabb *swept, uint32_t mask, const double *limit,
                   BvhVisitor *visitor, void *context)
{
    (void)swept;
    (void)limit;
    if (bvh->contents)
        visit_subtree(bvh, bvh->root, mask, visitor, context);
}
