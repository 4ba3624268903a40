#include "mover/ride.h"

#include "world/family.h"

/* Grounds may form a circle. No stack that is carried is followed deeper than this. */
enum { STACK_LIMIT = 64 };

static bool is_pushing(const carom_world *world, const Body *body)
{
    return body->carry.until > world->tick;
}

static Vec own_velocity(const carom_world *world, const Body *body, Vec point)
{
    if (!is_pushing(world, body))
        return body->velocity;
    return vec_add(body->carry.velocity, vec_cross(body->carry.spin, vec_sub(point, body->pose.position)));
}

/* A character carries nobody by its own motion. */
static bool carries(const carom_world *world, const Body *body)
{
    return is_pushing(world, body) || !(body->contents & CAROM_BODY);
}

Vec ride_velocity(const carom_world *world, carom_body ground, Vec point)
{
    Vec sum = vec_all(0);
    for (int depth = 0; ground != NO_BODY && depth < STACK_LIMIT; depth++) {
        const Body *body = world_body(world, ground);
        for (; UNLIKELY(body_is_attached(body)); body = world_body(world, family_parent(world, body)))
            if (is_pushing(world, body))
                sum = vec_add(sum, own_velocity(world, body, point));
        if (carries(world, body))
            sum = vec_add(sum, own_velocity(world, body, point));
        ground = body_ground(world, body);
    }
    return sum;
}

/* Whether the body, or one that it hangs from, is pushing. */
static bool is_driven(const carom_world *world, const Body *body)
{
    while (!is_pushing(world, body) && body_is_attached(body))
        body = world_body(world, family_parent(world, body));
    return is_pushing(world, body);
}

typedef struct {
    Mover *mover;
    Vec velocity;
    carom_hit *hit;
    int64_t id; /* of the pusher in `hit`, or zero */
} Chase;

static void look_behind(void *context, uint32_t slot)
{
    Chase *chase = context;
    const carom_world *world = chase->mover->query.world;
    const Body *pusher = world_body(world, (carom_body)slot);
    if (!is_driven(world, pusher) || (chase->id && chase->id < pusher->id))
        return;
    Vec position = chase->mover->at.position, carried = ride_velocity(world, (carom_body)slot, position);
    Vec heading = vec_unit(vec_sub(chase->velocity, carried));
    carom_hit touch;
    mover_trace(chase->mover, position, vec_scale(heading, TOUCH_SKINS * world->skin), &touch);
    if (touch.body == (carom_body)slot && !touch.start_solid && vec_dot(carried, touch.normal) > 0) {
        *chase->hit = touch;
        chase->id = pusher->id;
    }
}

bool ride_overtaken(Mover *mover, Vec velocity, carom_hit *hit)
{
    const carom_world *world = mover->query.world;
    if (world->carry_until <= world->tick)
        return false;
    const double limit = 1;
    Chase chase = {mover, velocity, hit, 0};
    Query around = mover->query;
    around.sweep.half = vec_add(around.sweep.half, vec_all((TOUCH_SKINS + 1) * world->skin));
    query_aim(&around, mover->at.position, mover->at.position);
    query_visit_bodies(&around, &limit, look_behind, &chase);
    return chase.id != 0;
}

void carom_body_ride(carom_world *world, carom_body slot, carom_body ground)
{
    Body *body = world_body(world, slot);
    body->velocity =
        vec_add(body->velocity, ride_change(world, body_ground(world, body), ground, body->pose.position));
    carom_body_set_ground(world, slot, ground);
}

void carom_body_relative_velocity(const carom_world *world, carom_body slot, carom_body other,
                                  double *numbers)
{
    const Body *body = world_body(world, slot), *surface = world_body(world, other);
    carom_body ground = body_ground(world, body);
    Vec point = body->pose.position;
    Vec relative = vec_add(body->velocity, ride_change(world, ground, other, point));
    if (other != ground && !carries(world, surface))
        relative = vec_sub(relative, surface->velocity);
    memcpy(numbers, &relative, sizeof relative);
}
