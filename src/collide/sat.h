/* The separating axis test (SAT): two convex solids are apart if there is a gap between them along some axis.
 * These functions list the axes that can have one, each with its gap. */
#ifndef CAROM_COLLIDE_SAT_H
#define CAROM_COLLIDE_SAT_H

#include "collide/convex.h"

/* `normal` points from the piece toward the mover, and `distance` is their gap along it. False stops. */
typedef bool AxisVisitor(void *context, Vec normal, double distance);

/* The gap along a unit direction from the piece toward the mover. */
INLINE double sat_gap(const Convex *mover, const Convex *piece, Vec normal)
{
    return convex_interval(mover, normal).low - convex_reach(piece, normal);
}

/* The piece's face normals, in order. Both give false if the visitor stopped them. */
bool sat_face_axes(const Convex *mover, const Convex *piece, AxisVisitor *visit, void *context);

/* The piece's face normals, then the mover's, then the cross products of their edges. Two polytopes overlap
 * exactly when every distance is negative; for round solids that is necessary but not enough. */
bool sat_all_axes(const Convex *mover, const Convex *piece, AxisVisitor *visit, void *context);

#endif
