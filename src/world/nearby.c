/* Gathering what is near a move once, and sweeping through that short list in place of the broadphase. */
#include "world/query.h"

typedef struct {
    const Query *query;
    Nearby *nearby;
    bool complete;
} Gathering;

static void gather_body(void *context, uint32_t slot)
{
    Gathering *gathering = context;
    Nearby *nearby = gathering->nearby;
    const Query *query = gathering->query;
    const Body *body = world_body(query->world, (carom_body)slot);
    bool is_terrain = body->flags & CAROM_TERRAIN;
    Bounds bounds = is_terrain ? nearby->region : body_bounds(query->world, body, &body->pose);
    if (!bounds_meet(bounds, nearby->region) || !query_admits(query, (carom_body)slot))
        return;
    if (nearby->count == NEARBY_BODIES) {
        gathering->complete = false;
        return;
    }
    Instance *instance = &nearby->bodies[nearby->count].instance;
    size_t first = nearby->pieces.count;
    body_instance(query->world, (carom_body)slot, &body->pose, instance);
    query->world->kernels->gather(instance, &nearby->region, query->mask, &nearby->pieces);
    nearby->bodies[nearby->count].bounds = bounds;
    nearby->bodies[nearby->count].first = first;
    nearby->bodies[nearby->count].count = nearby->pieces.count - first;
    nearby->count += nearby->pieces.count > first;
}

void query_gather(Query *query, Bounds region, Nearby *nearby)
{
    const carom_world *world = query->world;
    query->nearby = NULL;
    if (query_looks_back(query))
        return;
    const double limit = 1;
    Gathering gathering = {query, nearby, true};
    SweptAabb box = {bounds_center(region), {0, 0, 0}, bounds_half(region)};
    nearby->region = region;
    nearby->mask = query->mask;
    nearby->count = nearby->pieces.count = 0;
    if (world->terrain.body != NO_BODY)
        gather_body(&gathering, (uint32_t)world->terrain.body);
    for (int layer = LAYER_SOLIDS; layer <= LAYER_TRIGGERS; layer++)
        if (world->layers[layer].bvh.contents & query->mask)
            world->kernels->visit(&world->layers[layer].bvh, &box, query->mask, &limit, gather_body,
                                  &gathering);
    if (gathering.complete && nearby->pieces.count <= PIECE_LIST_ROOM)
        query->nearby = nearby;
}

bool query_collect_nearby(Query *query)
{
    const Nearby *nearby = query->nearby;
    Bounds reach = query_bounds(query);
    Vec excess = vec_max(vec_sub(nearby->region.low, reach.low), vec_sub(reach.high, nearby->region.high));
    if (vec_largest(excess) > 0 || query->mask != nearby->mask)
        return false;
    for (size_t i = 0; i < nearby->count; i++)
        if (bounds_meet(nearby->bodies[i].bounds, reach))
            query->world->kernels->sweep_pieces(&nearby->bodies[i].instance,
                                                &nearby->pieces.items[nearby->bodies[i].first],
                                                nearby->bodies[i].count, &query->sweep, &query->collector);
    return true;
}
