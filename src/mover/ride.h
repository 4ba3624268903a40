/* Riding. A body on the ground keeps its velocity relative to the point of the ground beneath it, since a
 * push carries it there. Whatever lands on something or leaves it changes frames through here. */
#ifndef CAROM_MOVER_RIDE_H
#define CAROM_MOVER_RIDE_H

#include "mover/mover.h"

/* The velocity at which a body carries what stands on it at a point: that of its latest push, turning
 * included, and of all that it rides on in turn. Zero for NO_BODY. */
Vec ride_velocity(const carom_world *world, carom_body ground, Vec point);

/* What to add to the velocity of a body at a point that goes from one ground to another. Either may be
 * NO_BODY.
 */
INLINE Vec ride_change(const carom_world *world, carom_body from, carom_body to, Vec point)
{
    return from == to ? vec_all(0)
                      : vec_sub(ride_velocity(world, from, point), ride_velocity(world, to, point));
}

/* A push shoves a body in flight along, so the body's own move may never hit the pusher. This finds a pusher
 * that touches the mover and gains on its velocity. */
bool ride_overtaken(Mover *mover, Vec velocity, carom_hit *hit);

#endif
