/* Capsules, which lie along the world's up axis, and spheres, which are capsules without a straight part. */
#include "broadphase/triangulate.h"

static Convex capsule_convex(const carom_shape *shape, uint32_t piece, int up)
{
    (void)piece;
    return convex_round(vec_axis(up, shape->half.z - shape->radius), shape->radius);
}

static bool capsule_triangulate(const carom_shape *shape, uint32_t mask, int up, Corners *corners)
{
    (void)mask;
    return triangulate_capsule(corners, shape->radius, shape->half.z - shape->radius, up);
}

static Bounds capsule_bounds(const carom_shape *shape, int up, const Matrix *basis)
{
    if (basis) {
        Convex convex = shape_convex(shape, up, basis);
        return convex_bounds(&convex);
    }
    return bounds_around(vec_all(0),
                         vec_add(vec_axis(up, shape->half.z - shape->radius), vec_all(shape->radius)));
}

static const ShapeOps capsule_ops = {
    .convex = capsule_convex, .bounds = capsule_bounds, .triangulate = capsule_triangulate};

carom_shape *carom_shape_capsule(double radius, double height)
{
    ShapeKind kind = height > 2 * radius ? SHAPE_CAPSULE : SHAPE_SPHERE;
    carom_shape *shape = shape_create(kind, &capsule_ops, vec_all(0), vec(radius, radius, height / 2), NULL);
    if (shape)
        shape->radius = radius;
    return shape;
}
