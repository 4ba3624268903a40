/* Stepping up: a look up, across and down shows whether what blocks a move has a top to stand on. */
#ifndef CAROM_MOVER_STEP_H
#define CAROM_MOVER_STEP_H

#include "mover/mover.h"

/* Goes over what the mover has just hit, if that rises no more than its step height above the point that
 * bears it. `across` is the level move that is left. On success `landing` is what it came down on, which is
 * no hit if it has cleared the obstacle. Otherwise the mover has not moved, and `wall`, the hit's normal, may
 * become that of what blocks the way at the top: beside a staircase, that is the surface to slide along. */
bool step_over(Mover *mover, const carom_hit *hit, Vec across, carom_hit *landing, Vec *wall);

#endif
