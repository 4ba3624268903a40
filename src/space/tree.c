#include "space/tree.h"

#include "base/memory.h"

bool tree_reserve(Tree *tree, size_t capacity)
{
    if (capacity <= tree->capacity)
        return true;
    capacity += tree->capacity / 2;
    TreeNode *nodes = memory_aligned(capacity, sizeof *nodes);
    if (!nodes)
        return false;
    if (tree->count)
        memcpy(nodes, tree->nodes, tree->count * sizeof *nodes);
    memory_free(tree->nodes);
    tree->nodes = nodes;
    tree->capacity = (uint32_t)capacity;
    return true;
}

void tree_free(Tree *tree)
{
    memory_free(tree->nodes);
    *tree = (Tree){0};
}

TreeEntry tree_summary(const Tree *tree, uint32_t node)
{
    TreeEntry summary = {FLOAT_BOX_EMPTY, node, 0};
    for (unsigned lane = 0; lane < TREE_WIDTH; lane++) {
        TreeEntry entry = node_entry(&tree->nodes[node], lane);
        summary.box = float_box_join(summary.box, entry.box);
        summary.contents |= entry.contents;
    }
    return summary;
}
