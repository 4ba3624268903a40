/* Adding to the scheduler's queues: thinks, which are timed calls, and contacts. */
#ifndef CAROM_SCHEDULE_H
#define CAROM_SCHEDULE_H

#include "world/world.h"

/* Sets a body's think for an exact tick. */
bool schedule_think(carom_world *world, carom_body slot, double tick, double time);
void schedule_cancel(carom_world *world, carom_body slot);

bool schedule_contact(carom_world *world, int kind, Reference first, Reference second, const carom_hit *hit);

/* Queues the impact of a mover on what its trace hit. */
INLINE bool schedule_impact(carom_world *world, carom_body mover, const carom_hit *hit)
{
    return schedule_contact(world, CAROM_IMPACT, world_reference(world, mover),
                            world_reference(world, hit->body), hit);
}

#endif
