/* The exact kernel for pairs of which at least one is a sphere or a capsule. */
#ifndef CAROM_ROUND_H
#define CAROM_ROUND_H

#include "geometry/sweep.h"

/* `mover` is the sweep's mover at time 0. */
ContactKind round_sweep(const Sweep *sweep, const Convex *mover, const Convex *piece, double limit,
                        Contact *contact);

#endif
