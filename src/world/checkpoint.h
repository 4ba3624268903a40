/* The C half of a checkpoint: copies of chosen bodies, and of the scheduler's queues. Bodies go back into
 * the slots that they had, so every reference in the copies stays true. The work is in proportion to the
 * bodies chosen: the trees are not copied, but mended where a body has left its box. */
#ifndef CAROM_WORLD_CHECKPOINT_H
#define CAROM_WORLD_CHECKPOINT_H

#include "world/world.h"

/* The copy owns a reference to its shape, and its pose history. */
typedef struct {
    Body body;
    BvhEntry entry; /* in its dynamic tree; without contents if it has none */
    carom_body slot;
} SavedBody;

typedef ARRAY(SavedBody) SavedBodies;
typedef ARRAY(const SavedBodies *) SavedGroups;

/* Makes room for the copies, whose `slot` the caller then sets. False when memory runs out, as below. */
bool saved_bodies_resize(SavedBodies *saved, size_t count);
bool saved_bodies_fill(SavedBodies *saved, const carom_world *world);
void saved_bodies_free(SavedBodies *saved);

/* Whether the body stays as it is until a call names it. */
INLINE bool body_is_idle(const Body *body)
{
    return !body->listed && !body->timer && !(body->flags & (CAROM_UPDATES | CAROM_ASLEEP));
}

/* Copies the clock and the queues between ticks. `saved` is a world without bodies. */
bool checkpoint_save_queues(carom_world *saved, const carom_world *world);

/* Removes the `leaving` bodies, and puts back the saved ones and the queues. Each saved slot must then be
 * free or hold the same body. It makes no contacts, and changes nothing when memory runs out. */
bool checkpoint_rewind(carom_world *world, const carom_world *queues, const SavedGroups *groups,
                       const BodyList *leaving);

#endif
