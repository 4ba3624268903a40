/* Putting a world into a stored state. The work is done on a copy, which then takes the world's place, so
 * that a failure changes nothing. Nothing here tells a trigger. */
#ifndef CAROM_STATE_H
#define CAROM_STATE_H

#include "world/world.h"

/* A copy at a tick, with the bodies and their trees, but no trails, thinks, stays or contacts. It keeps no
 * history yet, so that putting its bodies in place leaves no trails. NULL when memory runs out. */
carom_world *state_copy(const carom_world *world, int64_t tick);

/* Gives a body of a copy the shape, pose, scale, owner, ground, contents, mask and flags of `wanted`. */
bool state_put_body(carom_world *world, carom_body slot, const Body *wanted);

/* Whether a stay or a waiting contact belongs to a body's own state. All belong to NO_BODY. */
bool state_owns_overlap(carom_body slot, const TriggerOverlap *overlap);
bool state_owns_contact(const carom_world *world, carom_body slot, const carom_contact *contact);

typedef ARRAY(TriggerOverlap) TriggerOverlaps;

/* Replaces the stays and waiting contacts that the body owns, or all, with these, of which no two stays are
 * the same. When memory runs out it changes nothing. */
bool state_put_contacts(carom_world *world, carom_body slot, const TriggerOverlaps *overlaps,
                        const ContactList *contacts);

#endif
