/* Keeps attached bodies with their parents. A push moves them itself, since they shove and carry there. */
#ifndef CAROM_WORLD_ATTACHMENT_H
#define CAROM_WORLD_ATTACHMENT_H

#include "world/family.h"
#include "world/triggers.h"

/* Where an attached body belongs. */
Pose attachment_pose(const carom_world *world, carom_body slot);

/* If the body is attached, takes its own move from a pose into its local pose. */
void attachment_note_move(carom_world *world, carom_body slot, const Pose *origin);

/* Call one of these after a body of a family has moved, to bring along all that hangs from it and tell the
 * triggers of those. The first is for a move along legs. The second is for a body that was put where it is:
 * a turn on the spot is swept, and of any other change only the ends count. */
bool attachments_follow_legs(carom_world *world, carom_body top, const Leg *legs, int count);
bool attachments_follow_put(carom_world *world, carom_body top, const Pose *origin);

#endif
