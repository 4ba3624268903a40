/* A list of boxes that can be searched in order, and changed between searches. It is a complete binary tree
 * over the list, so it is quick when neighbours in the list are neighbours in space, as a BSP's leaves are.
 */
#ifndef CAROM_BSP_BOX_INDEX_H
#define CAROM_BSP_BOX_INDEX_H

#include "formats/bsp/file.h"

/* All zero is empty. Node 1 is the root, and box i is node `capacity + i`. */
typedef struct {
    Bounds *nodes;
    size_t count, capacity;
} BoxIndex;

bool box_index_add(Bsp *bsp, BoxIndex *index, Bounds box);
void box_index_set(BoxIndex *index, size_t at, Bounds box);
void box_index_free(BoxIndex *index);

/* Moves `at` on to the first box from there that meets `near`. False if none does, or the load has failed. */
bool box_index_find(Bsp *bsp, const BoxIndex *index, Bounds near, size_t *at);

#endif
