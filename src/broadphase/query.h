/* The hit collector, and the kernels that fill it as a sweep is tested against one instance after another.
 * What it keeps does not depend on the order in which pieces are met: ties go to the lower id, then to the
 * lower piece. */
#ifndef CAROM_BROADPHASE_QUERY_H
#define CAROM_BROADPHASE_QUERY_H

#include "broadphase/instance.h"

/* A contact, and the piece of the body that it is with. */
typedef struct {
    Contact contact;
    int64_t id;
    int32_t body;
    uint32_t piece;
    uint32_t part; /* of a mover that is a compound */
} Hit;

typedef struct {
    uint32_t mask;
    double limit; /* nothing after this time can matter */
    ContactKind kind;
    Hit first;    /* the first CONTACT_HIT; failing that, the CONTACT_GAP that stops the mover soonest */
    double rival; /* the soonest stop among all other contacts */

    /* The pieces that the mover is inside at the sweep's `after`: all their contents, when it has left them
     * all, and the one that comes first by id and number. */
    uint32_t held_contents;
    double held_until;
    Hit holder;
} HitCollector;

INLINE void collector_begin(HitCollector *collector, const Sweep *sweep, uint32_t mask)
{
    collector->mask = mask;
    collector->limit = sweep->end;
    collector->kind = CONTACT_NONE;
    collector->rival = collector->first.contact.stop = INFINITY;
    collector->held_contents = 0;
    collector->held_until = 0;
}

INLINE SweptAabb sweep_aabb(const Sweep *sweep)
{
    return (SweptAabb){sweep->from, sweep->delta, vec_add(sweep->half, vec_all(sweep->skin))};
}

enum { PIECE_LIST_ROOM = 64 };

/* The count goes on past the room, which shows that the list has overflowed. */
typedef struct {
    size_t count;
    uint32_t items[PIECE_LIST_ROOM];
} PieceList;

/* A BvhVisitor for a PieceList. */
static inline void piece_list_add(void *context, uint32_t piece)
{
    PieceList *list = context;
    list->items[list->count++ % PIECE_LIST_ROOM] = piece;
}

/* The broadphase and narrowphase, compiled once for each instruction set. */
typedef struct {
    const char *name;
    /* Adds the sweep's contacts with one instance to the collector. */
    void (*sweep)(const Instance *instance, const Sweep *sweep, HitCollector *collector);
    BvhTraversal *visit;
    /* Lists the pieces of an instance that have contents in the mask and may meet a box in the world. */
    void (*gather)(const Instance *instance, const Bounds *region, uint32_t mask, PieceList *list);
    /* Like `sweep`, but tests these pieces and no others. */
    void (*sweep_pieces)(const Instance *instance, const uint32_t *pieces, size_t count, const Sweep *sweep,
                         HitCollector *collector);
} Kernels;

/* Visits at least the instance's pieces that have contents in the mask and meet a box in the world. */
void kernels_visit_pieces(const Kernels *kernels, const Instance *instance, Bounds region, uint32_t mask,
                          BvhVisitor *visitor, void *context);

/* Takes a swept AABB, given from the instance's position, into the shape's own coordinates. */
INLINE SweptAabb instance_swept_aabb(const Instance *instance, SweptAabb swept)
{
    if (!instance->turned)
        return swept;
    Matrix spread = matrix_abs(&instance->normals);
    return (SweptAabb){matrix_apply_transposed(&instance->normals, swept.from),
                       matrix_apply_transposed(&instance->normals, swept.delta),
                       matrix_apply_transposed(&spread, swept.half)};
}

/* What the pieces' own contents must meet for a query with this mask. */
INLINE uint32_t instance_mask(const Instance *instance, uint32_t mask)
{
    return !instance->contents ? mask : instance->contents & mask ? CAROM_ALL : 0;
}

#endif
