/* Convex hulls. The shape's data is a Polytope. */
#include "broadphase/shape.h"

static Convex hull_convex(const carom_shape *shape, uint32_t piece, int up)
{
    (void)piece;
    (void)up;
    return convex_of(shape->data);
}

static const ShapeOps hull_ops = {.convex = hull_convex, .free_data = memory_free};

carom_shape *shape_from_polytope(Polytope *hull)
{
    Bounds bounds = polytope_bounds(hull);
    return shape_create(SHAPE_CONVEX, &hull_ops, bounds_center(bounds), bounds_half(bounds), hull);
}
