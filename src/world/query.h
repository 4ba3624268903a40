/* A query is a shape, a mask and a filter, set up once and then aimed along any number of lines. It lives on
 * its caller's stack and only reads the world. */
#ifndef CAROM_QUERY_H
#define CAROM_QUERY_H

#include "world/body.h"

typedef struct {
    const carom_world *world;
    const Body *mover;
    const carom_filter *filter;
    const Instance *only; /* if set, query_collect and all but query_trace meet nothing else */
    uint32_t mask;
    Vec offset;   /* from the shape's origin to the middle of its bounds */
    Vec from, to; /* of the shape's origin */
    Sweep sweep;
    Convex solid;
    HitCollector collector;
    Instance met; /* the last body met since the query was aimed, which is often the one to report */
} Query;

/* A stretch of the move that the shape spends inside pieces, taken together. */
typedef struct {
    double enter; /* negative if it starts inside */
    double leave; /* past 1 if it ends inside */
    Hit first;
} Stretch;

/* Pieces that follow each other within this many instants are one solid. */
enum { SEAM_INSTANTS = 2 * CORNER_DELAY };

/* Overlap shallower than this share of the skin only touches. */
#define TOUCH_SHARE 0.0625

/* This share of the skin is far above the rounding of doubles a million units out, and far below any move. */
#define NOISE_SHARE 0x1p-20

/* The rest of query_begin, for shapes that are turned, scaled or neither point nor box. */
void query_set_solid(Query *query, const carom_shape *shape);

/* The arguments are those of carom_world_trace. */
INLINE void query_begin(Query *query, const carom_world *world, carom_body mover, const carom_shape *shape,
                        uint32_t mask, const carom_filter *filter)
{
    Sweep *sweep = &query->sweep;
    query->world = world;
    query->mover = mover == NO_BODY ? NULL : world_body(world, mover);
    query->filter = filter;
    query->only = NULL;
    query->mask = mask;
    sweep->back_faces = !filter || !filter->front_faces_only;
    sweep->skin = world->skin;
    sweep->noise = world->skin * NOISE_SHARE;
    query->offset = shape ? shape->center : vec_all(0);
    sweep->half = shape ? shape->half : vec_all(0);
    sweep->kind = MOVER_BOX;
    if (shape && (shape->kind != SHAPE_BOX || (query->mover && !vec_equal(query->mover->scale, vec_all(1)))))
        query_set_solid(query, shape);
    /* A shape thinner than the tolerance must not slip through a triangle. */
    sweep->tolerance = clamp(vec_smallest(sweep->half) / 2, sweep->noise, world->skin * TOUCH_SHARE);
    if (vec_largest(sweep->half) == 0) {
        sweep->kind = MOVER_POINT;
        sweep->tolerance = -sweep->noise;
    }
}

INLINE void query_aim(Query *query, Vec from, Vec to)
{
    Sweep *sweep = &query->sweep;
    query->from = from;
    query->to = to;
    query->met.body = NO_BODY;
    sweep->from = vec_add(from, query->offset);
    sweep->delta = vec_sub(to, from);
    sweep->instant = sweep->noise / greater(vec_largest(vec_abs(sweep->delta)), sweep->noise * 1024);
    sweep->end = 1;
    sweep->after = 0;
}

/* Where the query meets a body. False if the filter hides it. */
bool query_place(const Query *query, carom_body body, Instance *instance);

/* Visits at least the bodies that the aimed query can meet before `*limit`, filtered or not. */
void query_visit(const Query *query, const double *limit, BvhVisitor *visitor, void *context);

/* One pass; the outcome is in `query->search`. */
void query_collect(Query *query);

void query_trace(Query *query, Vec from, Vec to, carom_hit *hit);

/* The contents of all that the shape is inside. */
uint32_t query_contents(Query *query, Vec position);

/* The next stretch of the aimed query. With `gaps`, a move that ends within a skin counts as one too. */
bool query_next_stretch(Query *query, bool gaps, Stretch *stretch);

/* Fills in a hit from a contact, which stops the mover no sooner than `earliest`. A contact that starts
 * inside makes it all solid. */
void query_report(const Query *query, const Hit *found, double earliest, carom_hit *hit);

#endif
