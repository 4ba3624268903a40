/* Gathering what is near a move once, and sweeping through that short list in place of the broadphase. */
#include "world/query.h"

/* The bodies whose fat boxes meet the region. */
enum { CANDIDATE_ROOM = 4 * NEARBY_BODIES };

typedef struct {
    const carom_world *world;
    double limit; /* lowered to end the traversal */
    size_t count;
    carom_body slots[CANDIDATE_ROOM];
} Candidates;

/* They are only listed and fetched here, so that the waits for their memory overlap. */
static void list_candidate(void *context, uint32_t slot)
{
    Candidates *candidates = context;
    prefetch(world_body(candidates->world, (carom_body)slot), BODY_SHAPE_BYTES);
    candidates->slots[candidates->count++ % CANDIDATE_ROOM] = (carom_body)slot;
    candidates->limit = candidates->count > CANDIDATE_ROOM ? -1 : 1;
}

/* False if there is no room for it. */
INLINE bool gather_body(const Query *query, carom_body slot, Bounds bounds, Nearby *nearby)
{
    if (!bounds_meet(bounds, nearby->region) || !query_admits(query, slot))
        return true;
    if (nearby->count == NEARBY_BODIES)
        return false;
    NearbyBody *body = &nearby->bodies[nearby->count];
    body->bounds = bounds;
    body->first = nearby->pieces.count;
    body_instance(query->world, slot, &world_body(query->world, slot)->pose, &body->instance);
    if (shape_is_composite(body->instance.shape))
        query->world->kernels->gather(&body->instance, &nearby->region, query->mask, &nearby->pieces);
    else if (instance_mask(&body->instance, query->mask))
        piece_list_add(&nearby->pieces, 0);
    body->count = nearby->pieces.count - body->first;
    nearby->count += body->count > 0;
    return true;
}

void query_gather(Query *query, Bounds region, Nearby *nearby)
{
    const carom_world *world = query->world;
    query->nearby = NULL;
    if (query_looks_back(query))
        return;
    Candidates candidates;
    SweptAabb box = {bounds_center(region), {0, 0, 0}, bounds_half(region)};
    candidates.world = world;
    candidates.limit = 1;
    candidates.count = nearby->count = nearby->pieces.count = 0;
    nearby->region = region;
    nearby->mask = query->mask;
    for (int layer = LAYER_SOLIDS; layer <= LAYER_TRIGGERS; layer++)
        if (world->layers[layer].bvh.contents & query->mask)
            world->kernels->visit(&world->layers[layer].bvh, &box, query->mask, &candidates.limit,
                                  list_candidate, &candidates);
    bool fits = candidates.count <= CANDIDATE_ROOM &&
                (world->terrain.body == NO_BODY || gather_body(query, world->terrain.body, region, nearby));
    for (size_t i = 0; fits && i < candidates.count; i++) {
        const Body *body = world_body(world, candidates.slots[i]);
        fits = gather_body(query, candidates.slots[i], body_bounds(world, body, &body->pose), nearby);
    }
    if (fits && nearby->pieces.count <= PIECE_LIST_ROOM)
        query->nearby = nearby;
}

bool query_collect_nearby(Query *query)
{
    const Nearby *nearby = query->nearby;
    Bounds reach = query_bounds(query);
    Vec excess = vec_max(vec_sub(nearby->region.low, reach.low), vec_sub(reach.high, nearby->region.high));
    if (vec_largest(excess) > 0 || query->mask != nearby->mask)
        return false;
    for (const NearbyBody *body = nearby->bodies; body < nearby->bodies + nearby->count; body++)
        if (bounds_meet(body->bounds, reach))
            query->world->kernels->sweep_pieces(&body->instance, &nearby->pieces.items[body->first],
                                                body->count, &query->sweep, &query->collector);
    return true;
}
