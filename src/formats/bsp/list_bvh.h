/* A bounding volume hierarchy (BVH) over a list of boxes, which can be searched in the list's order and
 * changed between searches. It is an implicit binary tree, like a segment tree: nothing is sorted, and each
 * node bounds a range of the list. So it is quick when neighbours in the list are near in space, as a BSP's
 * leaves are. */
#ifndef CAROM_BSP_LIST_BVH_H
#define CAROM_BSP_LIST_BVH_H

#include "formats/bsp/file.h"

/* All zero is empty. Node 1 is the root, node n has the children 2n and 2n + 1, and box i is node `capacity +
 * i`. */
typedef struct {
    Bounds *nodes;
    size_t count, capacity;
} ListBvh;

bool list_bvh_add(Bsp *bsp, ListBvh *bvh, Bounds box);
void list_bvh_set(ListBvh *bvh, size_t at, Bounds box);
void list_bvh_free(ListBvh *bvh);

/* Advances `at` to the first box at or after it that overlaps `near`. False if there is none, or the load has
 * failed. */
bool list_bvh_find(Bsp *bsp, const ListBvh *bvh, Bounds near, size_t *at);

#endif
