#include "formats/bsp/list_bvh.h"

#include "base/memory.h"

static void refit(ListBvh *bvh, size_t node)
{
    bvh->nodes[node] = bounds_join(bvh->nodes[2 * node], bvh->nodes[2 * node + 1]);
}

static bool grow(ListBvh *bvh)
{
    ListBvh grown = {.count = bvh->count, .capacity = bvh->capacity > 0 ? 2 * bvh->capacity : 16};
    grown.nodes = memory_allocate(2 * grown.capacity, sizeof(Bounds));
    if (!grown.nodes)
        return false;
    for (size_t i = 0; i < grown.capacity; i++)
        grown.nodes[grown.capacity + i] = i < bvh->count ? bvh->nodes[bvh->capacity + i] : BOUNDS_EMPTY;
    for (size_t node = grown.capacity - 1; node > 0; node--)
        refit(&grown, node);
    memory_free(bvh->nodes);
    *bvh = grown;
    return true;
}

bool list_bvh_add(Bsp *bsp, ListBvh *bvh, Bounds box)
{
    if (!bsp_need(bsp, bvh->count < bvh->capacity || grow(bvh)))
        return false;
    list_bvh_set(bvh, bvh->count++, box);
    return true;
}

void list_bvh_set(ListBvh *bvh, size_t at, Bounds box)
{
    bvh->nodes[bvh->capacity + at] = box;
    for (size_t node = (bvh->capacity + at) / 2; node > 0; node /= 2)
        refit(bvh, node);
}

void list_bvh_free(ListBvh *bvh)
{
    memory_free(bvh->nodes);
    *bvh = (ListBvh){0};
}

/* The next subtree to the right of this one, or 0 after the last. It lets the traversal go without a
 * stack. */
static size_t next_subtree(size_t node)
{
    while (node % 2 == 1)
        node /= 2;
    return node > 0 ? node + 1 : 0;
}

bool list_bvh_find(Bsp *bsp, const ListBvh *bvh, Bounds near, size_t *at)
{
    if (*at >= bvh->count)
        return false;
    size_t node = *at > 0 ? bvh->capacity + *at : 1, steps = 1;
    for (; node > 0; steps++) {
        if (!bounds_meet(bvh->nodes[node], near))
            node = next_subtree(node);
        else if (node < bvh->capacity)
            node *= 2;
        else
            break;
    }
    *at = node > 0 ? node - bvh->capacity : bvh->count;
    return bsp_spend(bsp, steps) && node > 0;
}
