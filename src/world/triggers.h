/* Keeps the list of trigger overlaps, and queues a contact when one begins or ends. A visitor is a body that
 * triggers notice. Moves are swept, so a fast one misses no trigger, and either party may be the one that
 * moves. */
#ifndef CAROM_TRIGGERS_H
#define CAROM_TRIGGERS_H

#include "world/world.h"

/* A straight part of a move, and the fractions of the whole move at its two ends. */
typedef struct {
    Vec from, to;
    double first, last;
} Leg;

/* Queues the contacts of a body that went along the leg. Its own pose need not be at either end. */
bool triggers_follow(carom_world *world, carom_body slot, Leg leg);

/* The same for a body that has come to its pose from another. A trigger is swept through its turn as well. */
bool triggers_follow_from(carom_world *world, carom_body slot, const Pose *origin);

/* The same for a body that is fixed to another, which has gone from one pose to another. It is swept along
 * its arc. */
bool triggers_follow_swing(carom_world *world, carom_body slot, const Pose *from, const Pose *to);

/* The same for a body that was put where it is, or changed there. */
bool triggers_recheck(carom_world *world, carom_body slot);

/* Ends the trigger overlaps of a body that is being removed. */
bool triggers_forget(carom_world *world, carom_body slot);

/* Queues a touch for each trigger overlap that has none in the coming delivery: of one visitor, or of all for
 * NO_BODY.
 */
bool triggers_touch(carom_world *world, carom_body visitor);

#endif
