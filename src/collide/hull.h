/* The convex hull of a cloud of points. */
#ifndef CAROM_COLLIDE_HULL_H
#define CAROM_COLLIDE_HULL_H

#include "collide/polytope.h"
#include "collide/quickhull.h"

/* The corners are some of the points, unchanged, and no corner lies outside a face. Faces within a millionth
 * of the cloud's size of one plane are merged, and a cloud no thicker than that is flat. The result has no
 * `sources`; free it with memory_free. */
HullStatus hull_from_points(const Vec *points, size_t count, Polytope **result);

#endif
