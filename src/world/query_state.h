/* What a query holds. query.h sets one up and runs it. */
#ifndef CAROM_WORLD_QUERY_STATE_H
#define CAROM_WORLD_QUERY_STATE_H

#include "world/body.h"

enum { NEARBY_BODIES = 16 };

typedef struct {
    Bounds bounds;
    size_t first, count; /* its run in the list of pieces */
    Instance instance;
} NearbyBody;

/* All that a query can meet within a region, gathered once for several traces. */
typedef struct {
    Bounds region;
    uint32_t mask;
    size_t count;
    NearbyBody bodies[NEARBY_BODIES];
    PieceList pieces;
} Nearby;

typedef struct {
    const carom_world *world;
    const Body *mover;
    const carom_filter *filter;
    const Instance *only; /* if set, it alone is met, except by a trace */
    const Nearby *nearby; /* if set, it stands for the world wherever the query stays within its region */
    uint32_t mask;
    bool skips_one_way;
    Vec offset;   /* from the shape's origin to the middle of its bounds */
    Vec from, to; /* of the shape's origin */
    Sweep sweep;
    Convex solid;
    const carom_shape *compound; /* the shape, if it is one: see query_parts.h */
    bool compound_turned;
    Matrix compound_basis;
    HitCollector collector;
    Instance last_met; /* the last body met since the query was aimed, which is often the one to report */
} Query;

/* Overlap shallower than this share of the skin only touches. */
#define TOUCH_SHARE 0.0625

/* This share of the skin is far above the rounding of doubles a million units out, and far below any move. */
#define NOISE_SHARE 0x1p-20

/* A shape thinner than the tolerance must not slip through a triangle. One without any size is a point. */
INLINE void query_set_tolerance(Query *query)
{
    Sweep *sweep = &query->sweep;
    sweep->tolerance = clamp(vec_smallest(sweep->half) / 2, sweep->noise, query->world->skin * TOUCH_SHARE);
    if (vec_largest(sweep->half) == 0) {
        sweep->kind = MOVER_POINT;
        sweep->tolerance = -sweep->noise;
    }
}

#endif
