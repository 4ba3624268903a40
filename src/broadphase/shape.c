#include "broadphase/shape.h"

carom_shape *shape_create(ShapeKind kind, const ShapeOps *ops, Vec center, Vec half, void *data)
{
    carom_shape *shape = memory_zeroed(1, sizeof *shape);
    if (!shape) {
        if (data)
            ops->free_data(data);
        return NULL;
    }
    shape->kind = kind;
    atomic_init(&shape->references, 1);
    shape->center = center;
    shape->half = half;
    shape->rotation = QUAT_IDENTITY;
    shape->ops = ops;
    shape->data = data;
    return shape;
}

carom_shape *shape_retain(carom_shape *shape)
{
    if (shape)
        atomic_fetch_add(&shape->references, 1);
    return shape;
}

void carom_shape_release(carom_shape *shape)
{
    while (shape && atomic_fetch_sub(&shape->references, 1) == 1) {
        carom_shape *original = shape->original;
        if (shape->data)
            shape->ops->free_data(shape->data);
        memory_free(shape);
        shape = original;
    }
}

Convex shape_convex(const carom_shape *shape, int up, const Matrix *basis)
{
    if (!basis)
        return shape->ops->convex(shape, 0, up);
    Convex convex = shape->ops->convex(shape, 0, up);
    Matrix normals = matrix_for_normals(basis);
    convex_transform(&convex, basis, &normals);
    return convex;
}

Bounds shape_bounds(const carom_shape *shape, int up, const Matrix *basis)
{
    if (!basis && !shape_can_turn(shape))
        return bounds_around(shape->center, shape->half);
    if (shape->ops->bounds)
        return shape->ops->bounds(shape, up, basis);
    if (shape_is_composite(shape)) {
        Bounds bounds = bounds_around(shape->center, shape->half);
        return basis ? bounds_transform(bounds, basis, vec_all(0)) : bounds;
    }
    Convex convex = shape_convex(shape, up, basis);
    return convex_bounds(&convex);
}

Bounds shape_present_bounds(const carom_shape *shape, int up, const Matrix *basis)
{
    if (!shape->ops->present_bounds)
        return shape_bounds(shape, up, basis);
    Bounds bounds = shape->ops->present_bounds(shape);
    return basis ? bounds_transform(bounds, basis, vec_all(0)) : bounds;
}

void shape_visit_all(const carom_shape *shape, uint32_t mask, BvhVisitor *visitor, void *context)
{
    const double limit = 1;
    SweptAabb everywhere = {vec_all(0), vec_all(0), vec_all(COORDINATE_LIMIT)};
    if (shape_is_composite(shape))
        shape->ops->visit_pieces(
            shape, &(PieceQuery){everywhere, mask, &limit, visitor, context, bvh_visit_all, 2, 0});
    else if (mask)
        visitor(context, 0);
}
