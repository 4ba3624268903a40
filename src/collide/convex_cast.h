/* The exact convex cast: any mover against any convex piece, in scalar doubles. Two polytopes are swept with
 * the separating axis test (SAT). A pair with a sphere or capsule goes to round_cast.h. The wide kernels are
 * faster, and fall back on this one where they are unsure. */
#ifndef CAROM_COLLIDE_CONVEX_CAST_H
#define CAROM_COLLIDE_CONVEX_CAST_H

#include "collide/sweep.h"

/* The mover at a time. */
Convex sweep_mover(const Sweep *sweep, double time);

/* The exact kernel for every pair. It may give CONTACT_NONE for whatever happens after `limit`. */
ContactKind convex_cast(const Sweep *sweep, const Convex *piece, double limit, Contact *contact);

/* The point of the piece that the stopped mover faces. */
Vec sweep_point(const Sweep *sweep, const Convex *piece, const Contact *contact);

#endif
