#include "formats/bsp/box_index.h"

#include "base/memory.h"

static void refit(BoxIndex *index, size_t node)
{
    index->nodes[node] = bounds_join(index->nodes[2 * node], index->nodes[2 * node + 1]);
}

static bool grow(BoxIndex *index)
{
    BoxIndex grown = {.count = index->count, .capacity = index->capacity > 0 ? 2 * index->capacity : 16};
    grown.nodes = memory_allocate(2 * grown.capacity, sizeof(Bounds));
    if (!grown.nodes)
        return false;
    for (size_t i = 0; i < grown.capacity; i++)
        grown.nodes[grown.capacity + i] = i < index->count ? index->nodes[index->capacity + i] : BOUNDS_EMPTY;
    for (size_t node = grown.capacity - 1; node > 0; node--)
        refit(&grown, node);
    memory_free(index->nodes);
    *index = grown;
    return true;
}

bool box_index_add(Bsp *bsp, BoxIndex *index, Bounds box)
{
    if (!bsp_need(bsp, index->count < index->capacity || grow(index)))
        return false;
    box_index_set(index, index->count++, box);
    return true;
}

void box_index_set(BoxIndex *index, size_t at, Bounds box)
{
    index->nodes[index->capacity + at] = box;
    for (size_t node = (index->capacity + at) / 2; node > 0; node /= 2)
        refit(index, node);
}

void box_index_free(BoxIndex *index)
{
    memory_free(index->nodes);
    *index = (BoxIndex){0};
}

/* The subtree that follows this one from left to right, or 0. */
static size_t next_subtree(size_t node)
{
    while (node % 2 == 1)
        node /= 2;
    return node > 0 ? node + 1 : 0;
}

bool box_index_find(Bsp *bsp, const BoxIndex *index, Bounds near, size_t *at)
{
    if (*at >= index->count)
        return false;
    size_t node = *at > 0 ? index->capacity + *at : 1, steps = 1;
    for (; node > 0; steps++) {
        if (!bounds_meet(index->nodes[node], near))
            node = next_subtree(node);
        else if (node < index->capacity)
            node *= 2;
        else
            break;
    }
    *at = node > 0 ? node - index->capacity : index->count;
    return bsp_spend(bsp, steps) && node > 0;
}
