/* The separating-axis test of two oriented boxes, on their 6 face normals and 9 pairs of edges. */
#ifndef CAROM_OBB_H
#define CAROM_OBB_H

#include "base/vec.h"

/* `axes` is a rotation. */
typedef struct {
    Vec center, half;
    Matrix axes;
} Obb;

/* Touching, to within rounding, is not intersecting. */
bool obb_intersects(const Obb *a, const Obb *b);

/* The gap on the axis that parts them most, which is negative only if they intersect. The normal faces `a`.
 * Of equal axes the first is taken: the faces of `a`, those of `b`, then the edges. */
double obb_separation(const Obb *a, const Obb *b, Vec *normal);

#endif
