/* Finding when visitors pass into and out of triggers. Either party may be the one that moves. */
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

/* The same for a body that was put where it is, or changed there. */
bool triggers_recheck(carom_world *world, carom_body slot);

/* Ends the stays of a body that is being removed. */
bool triggers_forget(carom_world *world, carom_body slot);

/* Queues a touch for each stay that has none in the coming delivery: of one visitor, or of all for NO_BODY.
 */
bool triggers_touch(carom_world *world, carom_body visitor);

#endif
