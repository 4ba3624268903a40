#include "world/query.h"

#include "broadphase/describe.h"
#include "world/internal_edge.h"
#include "world/pose_history.h"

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
    else
        set_any(query, shape, turned ? &basis : NULL);
    query->sweep.solid = &query->solid;
    query->sweep.kind = shape->kind == SHAPE_BOX ? MOVER_BOX : MOVER_CONVEX;
}

static bool admits(const Query *query, carom_body slot)
{
    for (uint32_t i = 0; query->filter && i < query->filter->ignore_count; i++)
        if (query->filter->ignore[i] == slot)
            return false;
    return !query->mover || !bodies_related(query->mover, world_body(query->world, slot));
}

INLINE bool looks_back(const Query *query)
{
    return query->filter && query->filter->past;
}

bool query_place(const Query *query, carom_body slot, Instance *instance)
{
    const Body *body = world_body(query->world, slot);
    Pose then;
    const carom_filter *filter = query->filter;
    bool past = filter && filter->past;
    if (!admits(query, slot) || (past && !pose_history_pose(query->world, body, filter->at_tick, &then)))
        return false;
    body_place(query->world, slot, past ? &then : &body->pose, instance);
    return true;
}

static void visit_layer(const Query *query, Layer layer, const double *limit, BvhVisitor *visitor,
                        void *context)
{
    SweptAabb swept = sweep_aabb(&query->sweep);
    query->world->kernels->visit(&query->world->layers[layer].tree, &swept, query->mask, limit, visitor,
                                 context);
}

void query_visit(const Query *query, const double *limit, BvhVisitor *visitor, void *context)
{
    if (query->world->terrain.body != NO_BODY)
        visitor(context, (uint32_t)query->world->terrain.body);
    visit_layer(query, LAYER_SOLIDS, limit, visitor, context);
    visit_layer(query, LAYER_TRIGGERS, limit, visitor, context);
}

static void meet_body(void *context, uint32_t slot)
{
    Query *query = context;
    if (query_place(query, (carom_body)slot, &query->met))
        query->world->kernels->sweep(&query->met, &query->sweep, &query->collector);
}

/* A lone body, such as a level that is one mesh, needs no tree. */
INLINE void collect_layer(Query *query, Layer layer)
{
    const DynamicTree *index = &query->world->layers[layer];
    if (!(index->tree.contents & query->mask))
        return;
    if (index->count == 1)
        meet_body(query, index->item_sum);
    else
        visit_layer(query, layer, &query->collector.limit, meet_body, query);
}

INLINE void collect_world(Query *query)
{
    const carom_world *world = query->world;
    collector_begin(&query->collector, &query->sweep, query->mask);
    if (world->terrain.body != NO_BODY) {
        if (UNLIKELY(looks_back(query)))
            meet_body(query, (uint32_t)world->terrain.body);
        else if ((!query->filter && !query->mover) || admits(query, world->terrain.body))
            world->kernels->sweep(&world->terrain, &query->sweep, &query->collector);
    }
    collect_layer(query, LAYER_SOLIDS);
    collect_layer(query, LAYER_TRIGGERS);
}

void query_collect(Query *query)
{
    if (!query->only) {
        collect_world(query);
        return;
    }
    collector_begin(&query->collector, &query->sweep, query->mask);
    query->world->kernels->sweep(query->only, &query->sweep, &query->collector);
}

/* Searches on from a time inside, until the mover is clear of every piece. Gives the time of that, and leaves
 * the search with what comes after. */
static double pass_through(Query *query, double inside)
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

bool query_next_stretch(Query *query, bool gaps, Stretch *stretch)
{
    const HitCollector *collector = &query->collector;
    if (query->sweep.after == INFINITY)
        return false;
    if (query->sweep.after == 0)
        query_collect(query);
    if (!collector->held_contents && collector->kind < (gaps ? CONTACT_GAP : CONTACT_HIT))
        return false;
    stretch->first = collector->held_contents ? collector->holder : collector->first;
    stretch->enter = stretch->first.contact.enter;
    stretch->leave = pass_through(query, collector->held_contents ? collector->held_until : stretch->enter);
    return true;
}

/* Field by field: compilers clear a whole struct with an instruction that is slow to start. */
INLINE void report_at(const Query *query, double fraction, carom_hit *hit)
{
    Vec position = fraction == 1 ? query->to : vec_along(query->from, query->sweep.delta, fraction);
    hit->fraction = fraction;
    hit->position = position;
    hit->point = position;
    hit->normal = vec_all(0);
    hit->velocity = vec_all(0);
    hit->contents = hit->surface = 0;
    hit->body = NO_BODY;
    hit->hit = hit->start_solid = hit->all_solid = hit->moved = false;
}

INLINE void report(const Query *query, const Hit *found, double earliest, carom_hit *hit)
{
    const Instance *instance = &query->world->terrain;
    Instance other;
    if (found->body == query->met.body) {
        instance = &query->met;
    } else if (found->body != instance->body || looks_back(query)) {
        /* The search met the body, so the filter admits it. */
        instance = query_place(query, found->body, &other) ? &other : instance;
    }
    bool inside = found->contact.enter < 0;
    report_at(query, UNLIKELY(inside) ? 0 : greater(found->contact.stop, earliest), hit);
    hit->hit = true;
    hit->start_solid = hit->all_solid = inside;
    hit->body = found->body;
    hit->contents = instance_contents(instance, found->piece);
    if (UNLIKELY(inside))
        return;
    hit->normal = found->contact.normal;
    describe_contact(instance, found->piece, &query->sweep, &found->contact, hit);
}

void query_report(const Query *query, const Hit *found, double earliest, carom_hit *hit)
{
    report(query, found, earliest, hit);
}

INLINE void report_first(Query *query, double earliest, carom_hit *hit)
{
    const HitCollector *collector = &query->collector;
    if (collector->kind != CONTACT_NONE && UNLIKELY(collector->rival < collector->first.contact.stop ||
                                                    contact_near_edge(&collector->first.contact)))
        internal_edge_settle(query, earliest);
    if (collector->kind == CONTACT_NONE)
        report_at(query, 1, hit);
    else
        report(query, &collector->first, earliest, hit);
}

/* Pieces that adjoin are left as one, but other contents still stop the mover: a shot from under water does
 * not pass through the bottom. */
static NOINLINE void trace_from_inside(Query *query, Hit holder, uint32_t contents, double until,
                                       carom_hit *hit)
{
    Query others = *query;
    if (pass_through(query, until) > 1) {
        query_report(query, &holder, 0, hit);
        return;
    }
    report_first(query, lesser(query->sweep.after, 1), hit);
    others.mask &= ~contents;
    collect_world(&others);
    if (others.collector.kind == CONTACT_HIT && others.collector.first.contact.enter < query->sweep.after)
        report_first(&others, 0, hit);
    hit->start_solid = true;
}

/* A point on the seam of two brushes leaves one and strikes the other at once, yet it starts inside. */
static NOINLINE void trace_from_surface(Query *query, carom_hit *hit)
{
    Query behind = *query;
    Hit struck = query->collector.first;
    uint32_t contents =
        query_contents(&behind, vec_along(query->from, struck.contact.normal, 4 * query->sweep.noise));
    struck.contact.enter = -1;
    if (contents)
        trace_from_inside(query, struck, contents, 0, hit);
    else
        report_first(query, 0, hit);
}

INLINE void trace(Query *query, Vec from, Vec to, carom_hit *hit)
{
    const HitCollector *collector = &query->collector;
    query_aim(query, from, to);
    collect_world(query);
    if (UNLIKELY(collector->held_contents))
        trace_from_inside(query, collector->holder, collector->held_contents, collector->held_until, hit);
    else if (UNLIKELY(collector->limit <= CORNER_DELAY * query->sweep.instant) &&
             query->sweep.kind == MOVER_POINT)
        trace_from_surface(query, hit);
    else
        report_first(query, 0, hit);
}

void query_trace(Query *query, Vec from, Vec to, carom_hit *hit)
{
    trace(query, from, to, hit);
}

uint32_t query_contents(Query *query, Vec position)
{
    query_aim(query, position, position);
    query_collect(query);
    return query->collector.held_contents;
}

void carom_world_trace(const carom_world *world, carom_body mover, const carom_shape *shape, uint32_t mask,
                       const carom_filter *filter, carom_hit *hit, double from_x, double from_y,
                       double from_z, double to_x, double to_y, double to_z)
{
    Query query;
    query_begin(&query, world, mover, shape, mask, filter);
    trace(&query, vec(from_x, from_y, from_z), vec(to_x, to_y, to_z), hit);
}

uint32_t carom_world_contents(const carom_world *world, carom_body mover, const carom_shape *shape,
                              uint32_t mask, const carom_filter *filter, double x, double y, double z)
{
    Query query;
    query_begin(&query, world, mover, shape, mask, filter);
    return query_contents(&query, vec(x, y, z));
}
