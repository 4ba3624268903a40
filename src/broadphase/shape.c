#include "broadphase/shape.h"

static carom_shape *shape_create(ShapeKind kind, Vec center, Vec half)
{
    carom_shape *shape = memory_zeroed(1, sizeof *shape);
    if (!shape)
        return NULL;
    shape->kind = kind;
    atomic_init(&shape->references, 1);
    shape->center = center;
    shape->half = half;
    shape->rotation = QUAT_IDENTITY;
    return shape;
}

carom_shape *carom_shape_box(carom_vec3 low, carom_vec3 high)
{
    Bounds bounds = {low, high};
    return shape_create(SHAPE_BOX, bounds_center(bounds), bounds_half(bounds));
}

carom_shape *carom_shape_capsule(double radius, double height)
{
    ShapeKind kind = height > 2 * radius ? SHAPE_CAPSULE : SHAPE_SPHERE;
    carom_shape *shape = shape_create(kind, vec_all(0), vec(radius, radius, height / 2));
    if (shape)
        shape->radius = radius;
    return shape;
}

carom_shape *carom_shape_obb(carom_vec3 center, carom_vec3 half, carom_quat rotation)
{
    carom_shape *shape = shape_create(SHAPE_OBB, center, half);
    if (shape)
        shape->rotation = rotation;
    return shape;
}

carom_shape *shape_from_model(Model *model)
{
    Model *owned = memory_allocate(1, sizeof *owned);
    carom_shape *shape =
        owned ? shape_create(SHAPE_MODEL, bounds_center(model->bounds), bounds_half(model->bounds)) : NULL;
    if (shape) {
        *owned = *model;
        shape->model = owned;
    } else {
        memory_free(owned);
        model_free(model);
    }
    *model = (Model){0};
    return shape;
}

carom_shape *shape_from_polytope(Polytope *hull)
{
    Bounds bounds = polytope_bounds(hull);
    carom_shape *shape = shape_create(SHAPE_HULL, bounds_center(bounds), bounds_half(bounds));
    if (shape)
        shape->hull = hull;
    else
        memory_free(hull);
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
    if (!shape || atomic_fetch_sub(&shape->references, 1) != 1)
        return;
    if (shape->model)
        model_free(shape->model);
    memory_free(shape->model);
    memory_free(shape->hull);
    memory_free(shape);
}

Convex shape_convex(const carom_shape *shape, int up, const Matrix *basis)
{
    Convex convex = convex_of(shape->hull);
    if (shape->kind == SHAPE_BOX || shape->kind == SHAPE_OBB) {
        convex = convex_box(shape->center, shape->half);
        if (!quat_is_identity(shape->rotation)) {
            convex.normals = matrix_from_quat(shape->rotation);
            convex.basis = matrix_scale(&convex.normals, shape->half);
        }
    } else if (shape->kind != SHAPE_HULL) {
        convex = convex_round(vec_axis(up, shape->half.z - shape->radius), shape->radius);
    }
    if (basis) {
        Matrix normals = matrix_for_normals(basis);
        convex_transform(&convex, basis, &normals);
    }
    return convex;
}

Bounds shape_bounds(const carom_shape *shape, int up, const Matrix *basis)
{
    if (shape->kind == SHAPE_MODEL)
        return basis ? bounds_transform(shape->model->bounds, basis, vec_all(0)) : shape->model->bounds;
    if (!basis && (shape->kind == SHAPE_BOX || shape->kind == SHAPE_SPHERE))
        return bounds_around(shape->center, shape->half);
    Convex convex = shape_convex(shape, up, basis);
    return convex_bounds(&convex);
}
