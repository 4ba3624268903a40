#include "broadphase/bvh.h"

#include "base/memory.h"

bool bvh_reserve(Bvh *bvh, size_t capacity)
{
    if (capacity <= bvh->capacity)
        return true;
    capacity += bvh->capacity / 2;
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
