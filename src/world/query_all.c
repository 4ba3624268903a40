#include "world/query_all.h"

#include "world/trace.h"

typedef struct {
    Query query;
    HitList *hits;
    BodyList *bodies;
    bool complete;
} Listing;

static bool comes_after(const carom_world *world, const carom_hit *a, const carom_hit *b)
{
    if (a->fraction != b->fraction)
        return a->fraction > b->fraction;
    return world_body(world, a->body)->id > world_body(world, b->body)->id;
}

/* Bodies are met roughly in order, so a hit seldom moves far. A piece of mixed contents is found once for
 * each of them, and kept once. */
static bool insert_hit(const carom_world *world, HitList *hits, const carom_hit *hit)
{
    size_t place = hits->count;
    while (place > 0 && comes_after(world, &hits->items[place - 1], hit))
        place--;
    for (size_t i = place; i > 0 && !comes_after(world, hit, &hits->items[i - 1]); i--)
        if (hits->items[i - 1].contents == hit->contents && vec_equal(hits->items[i - 1].point, hit->point))
            return true;
    if (!ARRAY_RESERVE(*hits, hits->count + 1))
        return false;
    memmove(hits->items + place + 1, hits->items + place, (hits->count++ - place) * sizeof *hit);
    hits->items[place] = *hit;
    return true;
}

static bool list_spans(Query *query, HitList *hits)
{
    bool started_inside = false;
    double clear = 0;
    for (SolidSpan span; query_next_span(query, true, &span);) {
        double earliest = clear;
        clear = span.leave;
        started_inside |= span.enter < 0;
        if (span.enter < 0 && span.leave <= 1)
            continue;
        carom_hit hit;
        query_report(query, &span.first, earliest, &hit);
        hit.start_solid = started_inside;
        if (!insert_hit(query->world, hits, &hit))
            return false;
    }
    return true;
}

static void list_hits(void *context, uint32_t slot)
{
    Listing *listing = context;
    Instance instance;
    if (!query_instance(&listing->query, (carom_body)slot, &instance))
        return;
    uint32_t kinds = listing->query.mask & (instance.contents ? instance.contents : instance.shape->contents);
    for (; kinds; kinds &= kinds - 1) {
        Query alone = listing->query;
        alone.only = &instance;
        alone.mask = kinds & (0 - kinds);
        listing->complete &= list_spans(&alone, listing->hits);
    }
}

static void list_overlap(void *context, uint32_t slot)
{
    Listing *listing = context;
    Query *query = &listing->query;
    Instance instance;
    if (!query_instance(query, (carom_body)slot, &instance))
        return;
    query->only = &instance;
    query_collect(query);
    query->only = NULL;
    if (query->collector.held_contents)
        listing->complete &= ARRAY_PUSH(*listing->bodies, instance.body);
}

static void list_candidate(void *context, uint32_t slot)
{
    Listing *listing = context;
    Instance instance;
    if (query_instance(&listing->query, (carom_body)slot, &instance))
        listing->complete &= ARRAY_PUSH(*listing->bodies, instance.body);
}

static bool list(Listing *listing, Vec from, Vec to, BvhVisitor *visitor)
{
    const double limit = 1;
    query_aim(&listing->query, from, to);
    query_visit_bodies(&listing->query, &limit, visitor, listing);
    return listing->complete;
}

bool query_all_hits(const Query *query, Vec from, Vec to, HitList *hits)
{
    return list(&(Listing){*query, hits, NULL, true}, from, to, list_hits);
}

bool query_all_overlaps(const Query *query, Vec position, BodyList *bodies)
{
    return list(&(Listing){*query, NULL, bodies, true}, position, position, list_overlap);
}

bool query_all_candidates(const Query *query, Vec from, Vec to, double margin, BodyList *bodies)
{
    Listing listing = {*query, NULL, bodies, true};
    listing.query.sweep.half = vec_add(query->sweep.half, vec_all(margin));
    return list(&listing, from, to, list_candidate);
}
