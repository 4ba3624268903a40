/* One straight leg of a projectile's flight: the chord of a parabola. */
#include "mover/ride.h"

/* A target has moved over the projectile. Taken along by that move, the projectile is outside again, and can
 * strike the target's surface. Failing that, it strikes from within. */
static NOINLINE carom_hit *strike_intruder(Mover *mover, Vec from)
{
    const carom_world *world = mover->query.world;
    mover->at = (MoverMark){from, 1, 0, 0};
    Vec carry = vec_all(0);
    if (query_contents(&mover->query, from))
        carry =
            vec_scale(world_body(world, mover->query.collector.holder.body)->velocity, 1 / world->tick_rate);
    carom_hit outside;
    mover_trace(mover, from, carry, &outside);
    if (outside.all_solid || query_contents(&mover->query, outside.position))
        return mover_advance(mover, vec_all(0));
    mover_go(mover, outside.position, 0);
    return mover_advance(mover, vec_negate(carry));
}

/* A chord runs below its arc, so at a hit the speed along the normal comes from the distance fallen, not from
 * the time: otherwise each bounce would lose height that restitution does not take.
 */
static Vec velocity_at_hit(Vec velocity, Vec acceleration, double time, const carom_hit *hit)
{
    double before = vec_dot(velocity, hit->normal), pull = vec_dot(acceleration, hit->normal);
    double spent = time * hit->fraction;
    double speed = sqrt(greater(before * before + pull * (2 * before + pull * time) * spent, 0));
    return vec_along(vec_along(velocity, acceleration, spent), hit->normal, -(before + pull * spent + speed));
}

int carom_body_fly(carom_world *world, carom_body slot, double *struck, double time, double x, double y,
                   double z)
{
    Body *body = world_body(world, slot);
    Vec from = body->pose.position, velocity = body->velocity, acceleration = vec(x, y, z);
    Mover mover;
    mover_begin_body(&mover, world, slot);
    carom_hit *hit = mover.hits;
    bool overtaken = body->ground == 0 && ride_overtaken(&mover, velocity, hit);
    if (UNLIKELY(overtaken)) {
        hit->fraction = 0;
        hit->position = from;
        mover.at.hit_count = 1;
    } else {
        hit = mover_advance(&mover, vec_scale(vec_along(velocity, acceleration, time / 2), time));
        if (UNLIKELY(mover.trapped) && !mover.hits[0].all_solid)
            hit = strike_intruder(&mover, from);
    }
    int outcome = mover_commit(&mover, world, slot);
    *struck = hit != NULL;
    if (!hit)
        body->velocity = vec_along(velocity, acceleration, time);
    else if (!overtaken)
        body->velocity = velocity_at_hit(velocity, acceleration, time, hit);
    return outcome;
}

void carom_world_last_impact(const carom_world *world, carom_hit *hit)
{
    *hit = world->waiting.items[world->waiting.count - 1].hit;
}
