/* Moving a body along a straight line. */
#include "world/query.h"
#include "world/schedule.h"
#include "world/triggers.h"

int carom_body_move(carom_world *world, carom_body slot, uint32_t mask, const carom_filter *filter,
                    carom_hit *hit, double by_x, double by_y, double by_z, double velocity_x,
                    double velocity_y, double velocity_z)
{
    const Body *body = world_body(world, slot);
    Vec from = body->pose.position;
    carom_world_trace(world, slot, body->shape, mask, filter, hit, from.x, from.y, from.z, from.x + by_x,
                      from.y + by_y, from.z + by_z);
    hit->velocity = vec(velocity_x, velocity_y, velocity_z);
    hit->moved = true;
    if (!vec_equal(hit->position, from) &&
        !(body_relocate(world, slot, (Pose){hit->position, body->pose.rotation}) &&
          triggers_follow(world, slot, (Leg){from, hit->position, 0, hit->fraction})))
        return false;
    return !hit->hit || schedule_impact(world, slot, hit);
}
