/* The separating axis test (SAT) of two oriented bounding boxes, on their 6 face normals and 9 pairs of
 * edges. */
#ifndef CAROM_COLLIDE_OBB_H
#define CAROM_COLLIDE_OBB_H

#include "base/vec.h"

/* `axes` is a rotation. */
typedef struct {
    Vec center, half;
    Matrix axes;
} Obb;

/* Whether the spheres around two boxes are apart: distance > r + s, squared twice to need no root. It needs
 * no rotation, so a caller can ask before it makes the matrices. */
INLINE bool obb_spheres_apart(Vec center, Vec half, Vec other_center, Vec other_half)
{
    Vec between = vec_sub(other_center, center);
    double rr = vec_dot(half, half), ss = vec_dot(other_half, other_half);
    double excess = vec_dot(between, between) - rr - ss;
    return excess * fabs(excess) > 4 * rr * ss;
}

/* Touching, to within rounding, is not intersecting. */
bool obb_intersects(const Obb *a, const Obb *b);

/* The gap on the axis that parts them most, which is negative only if they intersect. The normal faces `a`.
 * Of equal axes the first is taken: the faces of `a`, those of `b`, then the edges. */
double obb_separation(const Obb *a, const Obb *b, Vec *normal);

#endif
