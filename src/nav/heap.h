/* A binary heap of nodes by cost. Each item is one word, so equal costs come out by the nodes' numbers. */
#ifndef CAROM_NAV_HEAP_H
#define CAROM_NAV_HEAP_H

#include "base/memory.h"

typedef ARRAY(uint64_t) NodeHeap;

/* clang-format off */
INLINE uint32_t heap_cost(uint64_t item) { return (uint32_t)(item >> 32); }
INLINE uint32_t heap_node(uint64_t item) { return (uint32_t)item; }
/* clang-format on */

INLINE void heap_rise(uint64_t *items, size_t at, uint64_t item)
{
    for (; at > 0 && items[(at - 1) / 2] > item; at = (at - 1) / 2)
        items[at] = items[(at - 1) / 2];
    items[at] = item;
}

/* False when memory runs out. */
INLINE bool heap_push(NodeHeap *heap, uint32_t cost, uint32_t node)
{
    if (!ARRAY_RESERVE(*heap, heap->count + 1))
        return false;
    heap_rise(heap->items, heap->count++, (uint64_t)cost << 32 | node);
    return true;
}

/* The hole sinks to the bottom without a branch, and the last item rises from there. */
INLINE uint64_t heap_pop(NodeHeap *heap)
{
    uint64_t *items = heap->items, least = items[0];
    size_t count = --heap->count, at = 0;
    for (size_t child = 1; child < count; child = 2 * at + 1) {
        child += items[child + 1] < items[child];
        items[at] = items[child];
        at = child;
    }
    heap_rise(items, at, items[count]);
    return least;
}

#endif
