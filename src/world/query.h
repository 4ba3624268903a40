/* A query is a shape, a mask and a filter, set up once and then aimed along any number of lines. It lives on
 * its caller's stack and only reads the world. */
#ifndef CAROM_QUERY_H
#define CAROM_QUERY_H

#include "world/query_state.h"

/* A span of the move that the shape spends inside pieces, taken together. */
typedef struct {
    double enter; /* negative if it starts inside */
    double leave; /* past 1 if it ends inside */
    Hit first;
} SolidSpan;

/* Pieces that follow each other within this many instants are one solid. */
enum { SEAM_INSTANTS = 2 * EDGE_DELAY };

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
    query->compound = NULL;
    query->nearby = NULL;
    query->skips_one_way = false;
    query->mask = mask;
    sweep->back_faces = !filter || !filter->front_faces_only;
    sweep->skin = world->skin;
    sweep->noise = world->skin * NOISE_SHARE;
    query->offset = shape ? shape->center : vec_all(0);
    sweep->half = shape ? shape->half : vec_all(0);
    sweep->kind = MOVER_BOX;
    if (shape && (shape->kind != SHAPE_BOX || (query->mover && !vec_equal(query->mover->scale, vec_all(1)))))
        query_set_solid(query, shape);
    query_set_tolerance(query);
}

/* Makes a query that was begun without a shape a box about its position. */
INLINE void query_set_box(Query *query, Vec half)
{
    const carom_shape box = {.kind = SHAPE_BOX, .half = half};
    const Body *mover = query->mover;
    query_begin(query, query->world, NO_BODY, &box, query->mask, query->filter);
    query->mover = mover;
}

INLINE void query_aim(Query *query, Vec from, Vec to)
{
    Sweep *sweep = &query->sweep;
    query->from = from;
    query->to = to;
    query->last_met.body = NO_BODY;
    sweep->from = vec_add(from, query->offset);
    sweep->delta = vec_sub(to, from);
    sweep->instant = sweep->noise / greater(vec_largest(vec_abs(sweep->delta)), sweep->noise * 1024);
    sweep->end = 1;
    sweep->after = 0;
}

/* The box around all that the aimed query can meet. */
INLINE Bounds query_bounds(const Query *query)
{
    const Sweep *sweep = &query->sweep;
    Vec end = vec_add(sweep->from, sweep->delta);
    return bounds_grow((Bounds){vec_min(sweep->from, end), vec_max(sweep->from, end)},
                       vec_add(sweep->half, vec_all(sweep->skin + sweep->noise)));
}

/* Fills `nearby` and has the query use it, unless too much lies in the region. It changes no result. */
void query_gather(Query *query, Bounds region, Nearby *nearby);

/* The body as the query meets it, which may be in a past tick. False if the filter hides it. */
bool query_instance(const Query *query, carom_body body, Instance *instance);

/* Visits at least the bodies that the aimed query can meet before `*limit`, filtered or not. */
void query_visit_bodies(const Query *query, const double *limit, BvhVisitor *visitor, void *context);

/* Runs the broadphase and narrowphase once for the aimed query. The outcome is in `query->collector`. */
void query_collect(Query *query);

/* The contents of all that the shape is inside. */
uint32_t query_contents(Query *query, Vec position);

/* The next span that the aimed query spends inside pieces. With `gaps`, a move that ends within a skin counts
 * as one too. False if there are no more. */
bool query_next_span(Query *query, bool gaps, SolidSpan *span);

/* Continues from a time at which the mover is inside, until it is clear of every piece. Gives the time of
 * that, and leaves the collector with what comes after. */
double query_pass_through(Query *query, double inside);

/* The rest is the body of query_collect. It is here so that a trace can have it inline. */

/* A BvhVisitor for a query: adds the contacts with the body in the slot to its collector. */
void query_collect_body(void *context, uint32_t slot);

/* Whether the filter and the mover let the query meet the body. */
INLINE bool query_admits_as(const Query *query, carom_body slot, const Body *body)
{
    for (uint32_t i = 0; query->filter && i < query->filter->ignore_count; i++)
        if (query->filter->ignore[i] == slot)
            return false;
    return !(body->is_one_way && query->skips_one_way) &&
           (!query->mover || !bodies_related(query->mover, body));
}

INLINE bool query_admits(const Query *query, carom_body slot)
{
    return query_admits_as(query, slot, world_body(query->world, slot));
}

INLINE bool query_looks_back(const Query *query)
{
    return query->filter && query->filter->past;
}

/* A surface's number is named by the body's present shape, so a hit on a former shape has none. */
INLINE void query_drop_former_surface(const Query *query, const Instance *instance, carom_hit *hit)
{
    if (!UNLIKELY(query_looks_back(query)))
        return;
    const carom_shape *present = world_body(query->world, instance->body)->shape;
    if (instance->shape != present && (!present || instance->shape->original != present))
        hit->surface = 0;
}

INLINE void query_visit_layer(const Query *query, Layer layer, const double *limit, BvhVisitor *visitor,
                              void *context)
{
    SweptAabb swept = sweep_aabb(&query->sweep);
    query->world->kernels->visit(&query->world->layers[layer].bvh, &swept, query->mask, limit, visitor,
                                 context);
}

/* A lone body, such as a level that is one mesh, needs no tree. */
INLINE void query_collect_layer(Query *query, Layer layer)
{
    const DynamicTree *tree = &query->world->layers[layer];
    if (!(tree->bvh.contents & query->mask))
        return;
    if (tree->count == 1)
        query_collect_body(query, tree->item_sum);
    else
        query_visit_layer(query, layer, &query->collector.limit, query_collect_body, query);
}

/* False, with nothing collected, if the aimed query reaches beyond what was gathered. */
bool query_collect_nearby(Query *query);

INLINE void query_collect_world(Query *query)
{
    const carom_world *world = query->world;
    collector_begin(&query->collector, &query->sweep, query->mask);
    if (query->nearby && query_collect_nearby(query))
        return;
    if (UNLIKELY(query_looks_back(query))) {
        query_visit_bodies(query, &query->collector.limit, query_collect_body, query);
        return;
    }
    if (world->terrain.body != NO_BODY) {
        if ((!query->filter && !query->mover && !query->skips_one_way) ||
            query_admits(query, world->terrain.body))
            world->kernels->sweep(&world->terrain, &query->sweep, &query->collector);
    }
    query_collect_layer(query, LAYER_SOLIDS);
    query_collect_layer(query, LAYER_TRIGGERS);
}

#endif
