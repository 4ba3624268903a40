#include "broadphase/shape_box.h"

static Convex box_convex(const carom_shape *shape, uint32_t piece, int up)
{
    (void)piece;
    (void)up;
    if (quat_is_identity(shape->rotation))
        return convex_box(shape->center, shape->half);
    Convex convex = convex_box(shape->center, shape->half);
    convex.normals = matrix_from_quat(shape->rotation);
    convex.basis = matrix_scale(&convex.normals, shape->half);
    return convex;
}

const ShapeOps box_ops = {.convex = box_convex};

carom_shape *carom_shape_box(carom_vec3 low, carom_vec3 high)
{
    Bounds bounds = {low, high};
    return shape_create(SHAPE_BOX, &box_ops, bounds_center(bounds), bounds_half(bounds), NULL);
}

carom_shape *carom_shape_obb(carom_vec3 center, carom_vec3 half, carom_quat rotation)
{
    carom_shape *shape = shape_create(SHAPE_CONVEX, &box_ops, center, half, NULL);
    if (shape)
        shape->rotation = rotation;
    return shape;
}
