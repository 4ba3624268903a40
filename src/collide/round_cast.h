/* The exact convex cast for pairs of which at least one is a sphere or a capsule. */
#ifndef CAROM_COLLIDE_ROUND_CAST_H
#define CAROM_COLLIDE_ROUND_CAST_H

#include "collide/sweep.h"

/* A normal this near a face's is that face's. */
#define FACE_COSINE (1 - 1e-14)

/* A distance is found to within this share of the sweep's noise. */
#define ROUND_PRECISION (1.0 / 64)

/* `mover` is the sweep's mover at time 0. */
ContactKind round_cast(const Sweep *sweep, const Convex *mover, const Convex *piece, double limit,
                       Contact *contact);

#endif
