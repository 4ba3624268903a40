/* Putting a world into a stored state. The work is done on a copy, which then takes the world's place, so
 * that a failure changes nothing. Nothing here makes a trigger's `enter` or `leave` contacts. */
#ifndef CAROM_STATE_H
#define CAROM_STATE_H

#include "world/world.h"

/* A copy at a tick, with the bodies and their dynamic trees, but no pose histories, thinks, trigger overlaps
 * or contacts. It keeps no history yet, so that moving its bodies into place is not recorded. NULL when
 * memory runs out. */
carom_world *state_copy(const carom_world *world, int64_t tick);

/* Exchanges all that two worlds hold, so that a pointer to one now leads to the state of the other. */
void state_swap(carom_world *world, carom_world *copy);

/* Gives a body of a copy the shape, pose, scale, owner, ground, contents, mask and flags of `wanted`. */
bool state_put_body(carom_world *world, carom_body slot, const Body *wanted);

typedef ARRAY(TriggerOverlap) TriggerOverlaps;

/* Fills an empty list with the trigger overlaps that a body is part of, by visitor. With NO_BODY, with all.
 */
bool state_get_overlaps(const carom_world *world, carom_body slot, TriggerOverlaps *found);

/* Replaces the trigger overlaps and waiting contacts that the body owns with these. No overlap may be given
 * twice. When memory runs out it changes nothing. */
bool state_put_contacts(carom_world *world, carom_body slot, const TriggerOverlaps *overlaps,
                        const ContactList *contacts);

#endif
