#include "world/sleepers.h"

#include "world/body.h"

/* Twice as far as a resting body can be from its ground. */
enum { REACH_SKINS = 4 };

bool sleepers_touching(carom_world *world, carom_body ground, Bounds region, BodyList *list)
{
    const Body *floor = world_body(world, ground);
    Matrix basis;
    if (shape_basis(floor->shape, &floor->pose.rotation, &floor->scale, &basis))
        region = bounds_transform(region, &basis, vec_all(0));
    region = bounds_grow(bounds_shift(region, floor->pose.position), vec_all(REACH_SKINS * world->skin));
    size_t kept = list->count;
    if (!bodies_near(world, region, (1U << LAYER_NONE) - 1, list))
        return false;
    for (size_t i = kept; i < list->count; i++) {
        const Body *body = world_body(world, list->items[i]);
        if (body->flags & CAROM_ASLEEP && body->ground == floor->id &&
            bounds_meet(body_bounds(world, body, &body->pose), region))
            list->items[kept++] = list->items[i];
    }
    list->count = kept;
    return true;
}
