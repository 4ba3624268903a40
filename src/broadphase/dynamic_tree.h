/* The dynamic tree: a BVH whose items come, go and move. It is Guttman's R-tree, in which all items lie at
 * one depth and a full node splits in two. A change touches one path from the root, never the rest. */
#ifndef CAROM_BROADPHASE_DYNAMIC_TREE_H
#define CAROM_BROADPHASE_DYNAMIC_TREE_H

#include "base/memory.h"
#include "broadphase/bvh.h"

/* A place is a node's number times the tree's width, plus a lane. All zero is an empty tree. */
typedef struct {
    Bvh bvh;
    ARRAY(uint32_t) node_places; /* in the parent; a free node holds the next free one's number, plus 1 */
    ARRAY(uint32_t) item_places; /* plus 1; zero for an item that is absent */
    uint32_t first_free;         /* plus 1 */
    uint32_t height;             /* levels of nodes */
    uint32_t count, item_sum;    /* the sum wraps around; it is the item, where there is only one */
} DynamicTree;

/* Adds the item or moves it. `contents` is not zero. When memory runs out it gives false and changes nothing.
 */
bool dynamic_tree_put(DynamicTree *tree, uint32_t item, FloatBox box, uint32_t contents);

/* Makes room, so that this many calls of dynamic_tree_put, for items below the limit, need no memory. */
bool dynamic_tree_reserve(DynamicTree *tree, size_t puts, size_t item_limit);

/* An item's box and contents. It has no contents if it is absent. */
BvhEntry dynamic_tree_entry(const DynamicTree *tree, uint32_t item);

/* An absent item is no fault. */
void dynamic_tree_remove(DynamicTree *tree, uint32_t item);

/* Whether the item is there, with these contents, in a box that holds this one. */
bool dynamic_tree_covers(const DynamicTree *tree, uint32_t item, FloatBox box, uint32_t contents);

void dynamic_tree_free(DynamicTree *tree);

#endif
