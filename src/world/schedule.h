/* Adding to the scheduler's queues: thinks, which are timed calls, and contacts. */
#ifndef CAROM_SCHEDULE_H
#define CAROM_SCHEDULE_H

#include "world/world.h"

/* The first tick whose time is not before this one. The slack, in ticks, keeps a time such as 0.1 + 0.2 from
 * slipping into the next. */
INLINE double schedule_due_tick(const carom_world *world, double time)
{
    const double slack = 1e-6;
    return ceil(time * world->tick_rate - slack);
}

INLINE bool timer_sooner(const Timer *a, const Timer *b)
{
    return a->tick != b->tick   ? a->tick < b->tick
           : a->time != b->time ? a->time < b->time
                                : a->of.id < b->of.id;
}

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
