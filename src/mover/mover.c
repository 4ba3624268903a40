#include "mover/mover.h"

#include "world/attachment.h"
#include "world/query_parts.h"
#include "world/schedule.h"

/* The gathered region is wider than the move by this share of its length, for what is left after a glancing
 * hit, and by this many skins, for the look at the ground. */
static const double GATHER_SHARE = 0.25, GATHER_SKINS = 6;

void mover_gather(Mover *mover, Vec move)
{
    Query *query = &mover->query;
    Vec middle = vec_along(vec_add(mover->at.position, query->offset), move, 0.5), span = vec_abs(move);
    double margin = GATHER_SHARE * vec_largest(span) + GATHER_SKINS * mover_skin(mover);
    Vec half = vec_add(vec_along(query->sweep.half, span, 0.5), vec_all(margin));
    query_gather(query, bounds_around(middle, half), &mover->nearby);
}

typedef struct {
    Query query; /* meets one piece of one platform at a time */
    Instance platform;
    carom_hit *hit;
} OneWaySweep;

static void sweep_one_way_piece(void *context, uint32_t piece)
{
    OneWaySweep *sweep = context;
    Query *query = &sweep->query;
    const Hit *first = &query->collector.first;
    collector_begin(&query->collector, &query->sweep, query->mask);
    query->world->kernels->sweep_pieces(&sweep->platform, &piece, 1, &query->sweep, &query->collector);
    if (query->collector.kind < CONTACT_GAP ||
        !mover_meets_one_way(world_body(query->world, first->body), first->contact.normal))
        return;
    carom_hit hit;
    query_report(query, first, 0, &hit);
    bool ties = sweep->hit->hit && hit.fraction == sweep->hit->fraction &&
                first->id < world_body(query->world, sweep->hit->body)->id;
    if (hit.fraction < sweep->hit->fraction || ties) {
        hit.start_solid = sweep->hit->start_solid;
        *sweep->hit = hit;
    }
}

static void sweep_one_way_body(void *context, uint32_t slot)
{
    OneWaySweep *sweep = context;
    const Query *query = &sweep->query;
    const Body *body = world_body(query->world, (carom_body)slot);
    if (!body->is_one_way || !query_instance(query, (carom_body)slot, &sweep->platform))
        return;
    kernels_visit_pieces(query->world->kernels, &sweep->platform, query_bounds(query), query->mask,
                         sweep_one_way_piece, sweep);
}

static NOINLINE void sweep_one_way(const Mover *mover, carom_hit *hit)
{
    const double limit = 1;
    OneWaySweep sweep = {.hit = hit};
    for (uint32_t part = 0; part < query_part_count(&mover->query); part++) {
        query_part(&mover->query, part, &sweep.query);
        sweep.query.skips_one_way = false;
        query_aim(&sweep.query, mover->query.from, mover->query.to);
        query_visit_bodies(&sweep.query, &limit, sweep_one_way_body, &sweep);
    }
}

void mover_trace(Mover *mover, Vec from, Vec by, carom_hit *hit)
{
    query_trace(&mover->query, from, vec_add(from, by), hit);
    if (UNLIKELY(mover->query.world->has_one_way) && !mover->drops_through)
        sweep_one_way(mover, hit);
}

void mover_go(Mover *mover, Vec position, double share)
{
    MoverMark *at = &mover->at;
    double rest = at->left * (1 - share);
    Vec way = vec_sub(position, at->position);
    if (!vec_equal(position, at->position))
        mover->legs[at->leg_count++] = (Leg){at->position, position, 1 - at->left, 1 - rest};
    if (vec_dot(way, way) > mover_skin(mover) * mover_skin(mover))
        mover->touching = 0;
    at->position = position;
    at->left = rest;
}

carom_hit *mover_advance(Mover *mover, Vec move)
{
    carom_hit *hit = &mover->hits[mover->at.hit_count];
    mover_trace(mover, mover->at.position, move, hit);
    mover_go(mover, hit->position, hit->fraction);
    mover->trapped |= hit->start_solid;
    mover->at.hit_count += hit->hit;
    return hit->hit ? hit : NULL;
}

int mover_commit(Mover *mover, carom_world *world, carom_body slot)
{
    const Body *body = world_body(world, slot);
    const MoverMark *at = &mover->at;
    bool done = !at->leg_count || body_relocate(world, slot, (Pose){at->position, body->pose.rotation});
    if (UNLIKELY(body->family) && done && at->leg_count)
        done = attachments_follow_legs(world, slot, mover->legs, at->leg_count);
    for (int i = 0; done && i < at->leg_count; i++)
        done = triggers_follow(world, slot, mover->legs[i]);
    for (int i = 0; done && i < at->hit_count; i++) {
        mover->hits[i].velocity = body->velocity;
        mover->hits[i].moved = true;
        done = schedule_impact(world, slot, &mover->hits[i]);
    }
    return !done ? 0 : at->leg_count ? CAROM_MOVED : CAROM_STAYED;
}

Interval mover_extent(const Mover *mover, Vec direction)
{
    const Query *query = &mover->query;
    if (UNLIKELY(query->compound))
        return query_parts_interval(query, direction);
    double middle = vec_dot(query->offset, direction), reach = vec_dot(query->sweep.half, vec_abs(direction));
    Interval around = query->sweep.kind == MOVER_CONVEX ? convex_interval(&query->solid, direction)
                                                        : (Interval){-reach, reach};
    return (Interval){middle + around.low, middle + around.high};
}
