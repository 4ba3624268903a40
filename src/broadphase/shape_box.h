/* Boxes: the axis-aligned one, which never turns, and the oriented bounding box (OBB). */
#ifndef CAROM_BROADPHASE_SHAPE_BOX_H
#define CAROM_BROADPHASE_SHAPE_BOX_H

#include "broadphase/shape.h"

extern const ShapeOps box_ops;

/* A box or OBB around its origin, to keep on the stack for one query. It is neither retained nor released. */
INLINE carom_shape shape_temporary_box(Vec half, Quat rotation)
{
    ShapeKind kind = quat_is_identity(rotation) ? SHAPE_BOX : SHAPE_CONVEX;
    return (carom_shape){.kind = kind, .half = half, .rotation = rotation, .ops = &box_ops};
}

#endif
