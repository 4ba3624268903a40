/* What a body can tell of its own size and surroundings. */
#include "mover/mover.h"

void carom_body_extent(const carom_world *world, carom_body slot, const carom_shape *shape, double *numbers,
                       double x, double y, double z)
{
    Mover mover;
    mover_begin(&mover, world, slot, shape, 0, NULL, vec_all(0));
    Interval interval = mover_extent(&mover, vec_unit(vec(x, y, z)));
    numbers[0] = interval.low;
    numbers[1] = interval.high;
}

/* Most levels have few such contents or none, so this is mostly over before it has placed the body. */
uint32_t carom_body_nearby(const carom_world *world, carom_body slot, uint32_t mask, double margin)
{
    uint32_t present = world->layers[LAYER_SOLIDS].bvh.contents | world->layers[LAYER_TRIGGERS].bvh.contents;
    if (world->terrain.body != NO_BODY)
        present |= body_contents(world_body(world, world->terrain.body));
    if (!(present & mask))
        return 0;
    const Body *body = world_body(world, slot);
    Bounds bounds = body_bounds(world, body, &body->pose);
    Query query;
    query_begin(&query, world, slot, NULL, mask, NULL);
    query_set_box(&query,
                  vec_add(bounds_half(bounds), vec_sub(vec_all(margin), vec_axis(world->up, margin))));
    return query_contents(&query, bounds_center(bounds));
}
