#include "world/query.h"

#include "world/changes.h"
#include "world/query_parts.h"

/* A sphere or capsule that is neither turned nor scaled is already about its middle. */
static void set_round(Query *query, const carom_shape *shape)
{
    Vec reach = vec_axis(query->world->up, shape->half.z - shape->radius);
    query->solid = convex_round(reach, shape->radius);
    query->sweep.half = vec_add(reach, vec_all(shape->radius));
}

static void set_any(Query *query, const carom_shape *shape, const Matrix *basis)
{
    query->solid = shape_convex(shape, query->world->up, basis);
    Bounds bounds = convex_bounds(&query->solid);
    query->offset = bounds_center(bounds);
    query->solid.origin = vec_sub(query->solid.origin, query->offset);
    query->sweep.half = bounds_half(bounds);
}

void query_set_solid(Query *query, const carom_shape *shape)
{
    static const Body unmoved = {.pose = {.rotation = {0, 0, 0, 1}}, .scale = {1, 1, 1}};
    const Body *mover = query->mover ? query->mover : &unmoved;
    const Quat *rotation =
        query->filter && query->filter->rotated ? &query->filter->rotation : &mover->pose.rotation;
    Matrix basis;
    bool turned = shape_basis(shape, rotation, &mover->scale, &basis);
    if (!turned && (shape->kind == SHAPE_SPHERE || shape->kind == SHAPE_CAPSULE))
        set_round(query, shape);
    else if (shape->part_count)
        query_set_compound(query, shape, turned ? &basis : NULL);
    else
        set_any(query, shape, turned ? &basis : NULL);
    query->sweep.solid = &query->solid;
    query->sweep.kind = shape->kind == SHAPE_BOX ? MOVER_BOX : MOVER_CONVEX;
}

static NOINLINE bool past_instance(const Query *query, carom_body slot, Instance *instance)
{
    const Body *body = world_body(query->world, slot);
    Body then;
    if (body == query->mover || !changes_body_at(query->world, body, query->filter->at_tick, &then) ||
        !query_admits_as(query, slot, &then))
        return false;
    body_instance_as(query->world, slot, &then, &then.pose, instance);
    return true;
}

bool query_instance(const Query *query, carom_body slot, Instance *instance)
{
    if (UNLIKELY(query_looks_back(query)))
        return past_instance(query, slot, instance);
    if (!query_admits(query, slot))
        return false;
    body_instance(query->world, slot, &world_body(query->world, slot)->pose, instance);
    return true;
}

typedef struct {
    const carom_world *world;
    BvhVisitor *visitor;
    void *context;
} Visit;

static void visit_unchanged(void *context, uint32_t slot)
{
    const Visit *visit = context;
    if (!changes_altered(visit->world, world_body(visit->world, (carom_body)slot)))
        visit->visitor(visit->context, slot);
}

/* A body's entry in the trees says nothing of what it was before a change, so each that has changed is
 * visited wherever it is. */
static NOINLINE void visit_past_bodies(const Query *query, const double *limit, BvhVisitor *visitor,
                                       void *context)
{
    const carom_world *world = query->world;
    Visit visit = {world, visitor, context};
    if (world->terrain.body != NO_BODY)
        visit_unchanged(&visit, (uint32_t)world->terrain.body);
    query_visit_layer(query, LAYER_SOLIDS, limit, visit_unchanged, &visit);
    query_visit_layer(query, LAYER_TRIGGERS, limit, visit_unchanged, &visit);
    int64_t last = 0;
    for (size_t i = 0; i < world->changes.count; i++) {
        const Change *change = &world->changes.items[i];
        if (!change->teleport && change->of.id != last && world_resolve(world, change->of)) {
            last = change->of.id;
            visitor(context, (uint32_t)change->of.body);
        }
    }
}

void query_visit_bodies(const Query *query, const double *limit, BvhVisitor *visitor, void *context)
{
    if (UNLIKELY(query_looks_back(query))) {
        visit_past_bodies(query, limit, visitor, context);
        return;
    }
    if (query->world->terrain.body != NO_BODY)
        visitor(context, (uint32_t)query->world->terrain.body);
    query_visit_layer(query, LAYER_SOLIDS, limit, visitor, context);
    query_visit_layer(query, LAYER_TRIGGERS, limit, visitor, context);
}

void query_collect_body(void *context, uint32_t slot)
{
    Query *query = context;
    if (query_instance(query, (carom_body)slot, &query->last_met))
        query->world->kernels->sweep(&query->last_met, &query->sweep, &query->collector);
}

INLINE void collect_convex(Query *query)
{
    if (!query->only) {
        query_collect_world(query);
        return;
    }
    collector_begin(&query->collector, &query->sweep, query->mask);
    query->world->kernels->sweep(query->only, &query->sweep, &query->collector);
}

static NOINLINE void collect_parts(Query *query)
{
    collector_begin(&query->collector, &query->sweep, query->mask);
    for (uint32_t part = 0; part < query_part_count(query); part++) {
        Query alone;
        query_part(query, part, &alone);
        collect_convex(&alone);
        query_join_part(query->world, &query->collector, &alone.collector, part);
    }
}

void query_collect(Query *query)
{
    if (UNLIKELY(query->compound))
        collect_parts(query);
    else
        collect_convex(query);
}

double query_pass_through(Query *query, double inside)
{
    Sweep *sweep = &query->sweep;
    while (inside <= sweep->end) {
        sweep->after = inside + SEAM_INSTANTS * sweep->instant;
        query_collect(query);
        if (!query->collector.held_contents)
            return inside;
        inside = query->collector.held_until;
    }
    sweep->after = INFINITY;
    return INFINITY;
}

bool query_next_span(Query *query, bool gaps, SolidSpan *span)
{
    const HitCollector *collector = &query->collector;
    if (query->sweep.after == INFINITY)
        return false;
    if (query->sweep.after == 0)
        query_collect(query);
    if (!collector->held_contents && collector->kind < (gaps ? CONTACT_GAP : CONTACT_HIT))
        return false;
    span->first = collector->held_contents ? collector->holder : collector->first;
    span->enter = span->first.contact.enter;
    span->leave = query_pass_through(query, collector->held_contents ? collector->held_until : span->enter);
    return true;
}

uint32_t query_contents(Query *query, Vec position)
{
    query_aim(query, position, position);
    query_collect(query);
    return query->collector.held_contents;
}

uint32_t carom_world_contents(const carom_world *world, carom_body mover, const carom_shape *shape,
                              uint32_t mask, const carom_filter *filter, double x, double y, double z)
{
    Query query;
    query_begin(&query, world, mover, shape, mask, filter);
    return query_contents(&query, vec(x, y, z));
}
