#include "world/trace.h"

#include "broadphase/hit_details.h"
#include "world/internal_edge.h"
#include "world/query_parts.h"

/* Field by field: compilers clear a whole struct with an instruction that is slow to start. */
INLINE void report_at(const Query *query, double fraction, carom_hit *hit)
{
    Vec position = fraction == 1 ? query->to : vec_along(query->from, query->sweep.delta, fraction);
    hit->fraction = fraction;
    hit->position = position;
    hit->point = position;
    hit->normal = vec_all(0);
    hit->velocity = vec_all(0);
    hit->contents = hit->surface = hit->piece = 0;
    hit->body = NO_BODY;
    hit->hit = hit->start_solid = hit->all_solid = hit->moved = false;
}

INLINE void report(const Query *query, const Hit *found, double earliest, carom_hit *hit)
{
    const Instance *instance = &query->world->terrain;
    Instance other;
    if (found->body == query->last_met.body) {
        instance = &query->last_met;
    } else if (found->body != instance->body || query_looks_back(query)) {
        /* The query met the body, so the filter admits it. */
        instance = query_instance(query, found->body, &other) ? &other : instance;
    }
    bool inside = found->contact.enter < 0;
    report_at(query, UNLIKELY(inside) ? 0 : greater(found->contact.stop, earliest), hit);
    hit->hit = true;
    hit->start_solid = hit->all_solid = inside;
    hit->body = found->body;
    hit->piece = found->piece + 1;
    hit->contents = instance_contents(instance, found->piece);
    if (!UNLIKELY(inside)) {
        hit->normal = found->contact.normal;
        hit_set_details(instance, found->piece, &query->sweep, &found->contact, hit);
        query_drop_former_surface(query, instance, hit);
    }
    if (UNLIKELY(instance->shape->ops->reported_piece))
        hit->piece = hit_reported_piece(instance, found->piece, hit->point) + 1;
}

void query_report(const Query *query, const Hit *found, double earliest, carom_hit *hit)
{
    Query alone;
    if (UNLIKELY(query->compound)) {
        query_part(query, found->part, &alone);
        query = &alone;
    }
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
    if (query_pass_through(query, until) > 1) {
        query_report(query, &holder, 0, hit);
        return;
    }
    report_first(query, lesser(query->sweep.after, 1), hit);
    others.mask &= ~contents;
    query_collect_world(&others);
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

/* The query must be aimed. */
INLINE void trace_convex(Query *query, carom_hit *hit)
{
    const HitCollector *collector = &query->collector;
    query_collect_world(query);
    if (UNLIKELY(collector->held_contents))
        trace_from_inside(query, collector->holder, collector->held_contents, collector->held_until, hit);
    else if (UNLIKELY(collector->limit <= EDGE_DELAY * query->sweep.instant) &&
             query->sweep.kind == MOVER_POINT)
        trace_from_surface(query, hit);
    else
        report_first(query, 0, hit);
}

/* Ties go to a part that never gets out, then to the lower id, piece and part. */
static bool stops_first(const carom_world *world, const carom_hit *a, const carom_hit *b)
{
    if (!a->hit || !b->hit)
        return a->hit;
    if (a->fraction != b->fraction)
        return a->fraction < b->fraction;
    if (a->all_solid != b->all_solid)
        return a->all_solid;
    return a->body != b->body ? world_body(world, a->body)->id < world_body(world, b->body)->id
                              : a->piece < b->piece;
}

static NOINLINE void trace_parts(Query *query, carom_hit *hit)
{
    bool start_solid = false;
    for (uint32_t part = 0; part < query_part_count(query); part++) {
        Query alone;
        carom_hit own;
        query_part(query, part, &alone);
        query_aim(&alone, query->from, query->to);
        trace_convex(&alone, &own);
        start_solid |= own.start_solid;
        if (part == 0 || stops_first(query->world, &own, hit))
            *hit = own;
    }
    hit->start_solid = start_solid;
}

INLINE void trace(Query *query, Vec from, Vec to, carom_hit *hit)
{
    query_aim(query, from, to);
    if (UNLIKELY(query->compound))
        trace_parts(query, hit);
    else
        trace_convex(query, hit);
}

void query_trace(Query *query, Vec from, Vec to, carom_hit *hit)
{
    trace(query, from, to, hit);
}

void carom_world_trace(const carom_world *world, carom_body mover, const carom_shape *shape, uint32_t mask,
                       const carom_filter *filter, carom_hit *hit, double from_x, double from_y,
                       double from_z, double to_x, double to_y, double to_z)
{
    Query query;
    query_begin(&query, world, mover, shape, mask, filter);
    trace(&query, vec(from_x, from_y, from_z), vec(to_x, to_y, to_z), hit);
}
