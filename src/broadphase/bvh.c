#include "broadphase/bvh.h"

#include "base/memory.h"

bool bvh_reserve(Bvh *tree, size_t capacity)
{
    if (capacity <= tree->capacity)
        return true;
    capacity += tree->capacity / 2;
    BvhNode *nodes = memory_aligned(capacity, sizeof *nodes);
    if (!nodes)
        return false;
    if (tree->count)
        memcpy(nodes, tree->nodes, tree->count * sizeof *nodes);
    memory_free(tree->nodes);
    tree->nodes = nodes;
    tree->capacity = (uint32_t)capacity;
    return true;
}

void bvh_free(Bvh *tree)
{
    memory_free(tree->nodes);
    *tree = (Bvh){0};
}

BvhEntry bvh_summary(const Bvh *tree, uint32_t node)
{
    BvhEntry summary = {FLOAT_BOX_EMPTY, node, 0};
    for (unsigned lane = 0; lane < BVH_WIDTH; lane++) {
        BvhEntry entry = node_entry(&tree->nodes[node], lane);
        summary.box = float_box_join(summary.box, entry.box);
        summary.contents |= entry.contents;
    }
    return summary;
}
