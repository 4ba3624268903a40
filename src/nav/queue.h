/* A priority queue of nodes for Dijkstra's algorithm and A*, in which no rank is below that of the last node
 * taken. Most are only a little above, and those go in a ring of buckets, one for each rank (Dial's
 * algorithm). The rest go in a heap.
 *
 * A bucket gives its newest node first. A grid has many paths of equal cost, and so only one is explored. */
#ifndef CAROM_NAV_QUEUE_H
#define CAROM_NAV_QUEUE_H

#include "nav/heap.h"

enum { BUCKETS = 256, BUCKET_WORDS = BUCKETS / 64 };

/* The cost of an item that has come from the heap, which does not keep it. */
#define ANY_COST UINT32_MAX

typedef struct {
    uint32_t node, cost;
    uint32_t next; /* in its bucket or among the spare ones, plus 1 */
} QueueItem;

/* All zero is empty. */
typedef struct {
    uint32_t rank;           /* of the last node taken */
    uint32_t heads[BUCKETS]; /* plus 1 */
    uint64_t filled[BUCKET_WORDS];
    uint32_t spare;
    ARRAY(QueueItem) items;
    NodeHeap heap;
    bool failed; /* memory has run out */
} NodeQueue;

INLINE void queue_clear(NodeQueue *queue)
{
    memset(queue->heads, 0, sizeof queue->heads);
    memset(queue->filled, 0, sizeof queue->filled);
    queue->rank = queue->spare = 0;
    queue->items.count = queue->heap.count = 0;
    queue->failed = false;
}

INLINE void queue_free(NodeQueue *queue)
{
    ARRAY_FREE(queue->items);
    ARRAY_FREE(queue->heap);
}

/* A rank below the last one taken counts as that. */
INLINE void queue_push(NodeQueue *queue, uint32_t rank, uint32_t node, uint32_t cost)
{
    rank = rank > queue->rank ? rank : queue->rank;
    if (UNLIKELY(rank - queue->rank >= BUCKETS)) {
        queue->failed |= !heap_push(&queue->heap, rank, node);
        return;
    }
    uint32_t bucket = rank % BUCKETS, slot = queue->spare;
    if (slot) {
        queue->spare = queue->items.items[slot - 1].next;
    } else if (ARRAY_RESERVE(queue->items, queue->items.count + 1)) {
        slot = (uint32_t)++queue->items.count;
    } else {
        queue->failed = true;
        return;
    }
    queue->items.items[slot - 1] = (QueueItem){node, cost, queue->heads[bucket]};
    queue->heads[bucket] = slot;
    queue->filled[bucket / 64] |= UINT64_C(1) << bucket % 64;
}

/* The least rank in the ring, or UINT32_MAX. */
INLINE uint32_t queue_next_rank(const NodeQueue *queue)
{
    for (uint32_t rank = queue->rank; rank - queue->rank < BUCKETS; rank = (rank | 63) + 1) {
        uint64_t bits = queue->filled[rank / 64 % BUCKET_WORDS] >> rank % 64;
        if (bits)
            return rank + (uint32_t)__builtin_ctzll(bits);
    }
    return UINT32_MAX;
}

/* False if it is empty. */
INLINE bool queue_pop(NodeQueue *queue, QueueItem *item)
{
    if (!queue->heads[queue->rank % BUCKETS]) {
        uint32_t rank = queue_next_rank(queue);
        if (queue->heap.count && heap_cost(queue->heap.items[0]) < rank) {
            uint64_t least = heap_pop(&queue->heap);
            queue->rank = heap_cost(least);
            *item = (QueueItem){heap_node(least), ANY_COST, 0};
            return true;
        }
        if (rank == UINT32_MAX)
            return false;
        queue->rank = rank;
    }
    uint32_t bucket = queue->rank % BUCKETS, slot = queue->heads[bucket];
    *item = queue->items.items[slot - 1];
    queue->items.items[slot - 1].next = queue->spare;
    queue->spare = slot;
    queue->heads[bucket] = item->next;
    if (!item->next)
        queue->filled[bucket / 64] &= ~(UINT64_C(1) << bucket % 64);
    return true;
}

#endif
