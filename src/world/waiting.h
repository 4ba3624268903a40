/* Taking one body's contacts out of those that wait for delivery. A whole crowd may be stepped one by one
 * while all its contacts wait, so those are found through an index, and each that is taken leaves a hole. */
#ifndef CAROM_WORLD_WAITING_H
#define CAROM_WORLD_WAITING_H

#include "world/world.h"

/* The kind of a hole. It is nobody's, and is never delivered. */
enum { CONTACT_TAKEN = 0 };

/* Whether a waiting contact is a body's own, and so part of its snapshot. With NO_BODY, all are. */
bool waiting_is_own(const carom_world *world, carom_body slot, const carom_contact *contact);

/* Call it when the waiting contacts have changed other than at their end. */
INLINE void waiting_forget_index(carom_world *world)
{
    WaitingIndex *index = &world->waiting_index;
    index->claims.count = index->covered = index->scanned = 0;
}

/* Moves to `world->delivering`, in order, the body's own contacts among the first `before`, and all after
 * those. The body may be NO_BODY. False when memory runs out. */
bool waiting_take(carom_world *world, carom_body slot, size_t before);

#endif
