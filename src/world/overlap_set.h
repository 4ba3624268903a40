/* The set of trigger overlaps, in two orders at once: by visitor and then trigger, and the other way round.
 * Each order is a treap, whose nodes are also linked in a ring. Finding, adding and removing take logarithmic
 * time, and a step to the next takes constant time.
 *
 * Nodes name each other by index, so copying the array copies the set. Node 0 closes the rings and holds the
 * roots; as a result it means "none". */
#ifndef CAROM_OVERLAP_SET_H
#define CAROM_OVERLAP_SET_H

#include "base/memory.h"
#include "carom.h"

/* A weak reference to a body. Slots are used again, so the id tells whether it is still the same one. */
typedef struct {
    int64_t id;
    carom_body body;
} Reference;

/* A visitor inside a trigger. `touched` says that the coming delivery has its touch already. */
typedef struct {
    Reference visitor, trigger;
    bool touched;
} TriggerOverlap;

typedef enum { BY_VISITOR, BY_TRIGGER } OverlapOrder;

typedef struct {
    uint32_t children[2], previous, next;
} OverlapLinks;

typedef struct {
    TriggerOverlap overlap;
    OverlapLinks links[2];
    uint32_t next_free;
} OverlapNode;

typedef ARRAY(OverlapNode) OverlapSet;

int overlap_compare(const TriggerOverlap *a, const TriggerOverlap *b, OverlapOrder order);

/* Makes room for more, so that adding them cannot fail. */
bool overlap_set_reserve(OverlapSet *set, size_t more);
void overlap_set_add(OverlapSet *set, TriggerOverlap overlap);
void overlap_set_remove(OverlapSet *set, uint32_t node);

uint32_t overlap_set_find(const OverlapSet *set, const TriggerOverlap *overlap);

/* The first whose visitor, or trigger, has at least this id. */
uint32_t overlap_set_first(const OverlapSet *set, OverlapOrder order, int64_t id);

INLINE uint32_t overlap_set_next(const OverlapSet *set, OverlapOrder order, uint32_t node)
{
    return set->items[node].links[order].next;
}

#endif
