/* Steering a body round other characters. */
#ifndef CAROM_MOVER_AVOID_H
#define CAROM_MOVER_AVOID_H

#include "carom.h"

/* Gives five numbers: a velocity near the given one that steers round other characters, the slot of the first
 * that the given one would hit within the horizon or else -1, and the seconds until then. */
void carom_body_avoid(const carom_world *world, carom_body slot, carom_walk *walk, double *numbers,
                      double horizon, double x, double y, double z);

#endif
