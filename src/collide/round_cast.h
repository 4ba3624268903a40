/* The exact convex cast for pairs of which at least one is a sphere or a capsule. */
#ifndef CAROM_COLLIDE_ROUND_CAST_H
#define CAROM_COLLIDE_ROUND_CAST_H

#include "collide/sweep.h"

/* A normal this near a face's is that face's. */
#define FACE_COSINE (1 - 1e-14)

/* A distance is found to within this share of the sweep's noise. */
#define ROUND_PRECISION (1.0 / 64)

/* On a curved contact the mover stops at the time when the distance is the skin, with the normal there. Of
 * the pieces that are nearer than that at the start, the nearest has the soonest stop; all come after a face
 * that is. */
INLINE double round_stop(const Sweep *sweep, double time, double distance)
{
    return time > 0 ? time + EDGE_DELAY * sweep->instant
                    : -greater((sweep->skin - distance) / sweep->skin, 0) * sweep->instant;
}

/* `mover` is the sweep's mover at time 0. */
ContactKind round_cast(const Sweep *sweep, const Convex *mover, const Convex *piece, double limit,
                       Contact *contact);

#endif
