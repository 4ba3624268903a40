/* An instance is a shape with a position, rotation and scale in a world: what a query tests itself against.
 */
#ifndef CAROM_BROADPHASE_INSTANCE_H
#define CAROM_BROADPHASE_INSTANCE_H

#include "collide/convex_cast.h"
#include "broadphase/shape.h"

typedef struct {
    const carom_shape *shape;
    Vec position;
    int64_t id;        /* breaks ties */
    int32_t body;      /* handed back with a hit */
    uint32_t contents; /* of every piece; zero if a composite's pieces keep their own */
    int up;
    bool shifted;          /* the position is not zero */
    bool turned;           /* rotated or scaled; otherwise the matrices are not set */
    Matrix basis, normals; /* what turns points, and what turns normals */
} Instance;

/* A piece, rotated and scaled but not moved: its coordinates are along the world's axes, from the instance's
 * position. A convex shape is one piece, number 0. The result may point into `room`. */
Convex instance_piece(const Instance *instance, uint32_t piece, TriangleSolid *room);

/* Rotates and scales a triangle of the shape. It stays anticlockwise from the front even if it is mirrored.
 */
INLINE void instance_turn_triangle(const Instance *instance, Vec corners[3])
{
    if (!UNLIKELY(instance->turned))
        return;
    bool mirrored = matrix_determinant(&instance->basis) < 0;
    Vec second = mirrored ? corners[2] : corners[1], third = mirrored ? corners[1] : corners[2];
    corners[0] = matrix_apply(&instance->basis, corners[0]);
    corners[1] = matrix_apply(&instance->basis, second);
    corners[2] = matrix_apply(&instance->basis, third);
}

/* Whether the piece is a triangle, and if so its corners, in the coordinates of instance_piece. */
INLINE bool instance_triangle(const Instance *instance, uint32_t piece, Vec corners[3])
{
    if (!shape_triangle(instance->shape, piece, instance->up, corners))
        return false;
    instance_turn_triangle(instance, corners);
    return true;
}

/* The same without a call, for a piece that is known to be a triangle of a Model. */
INLINE void instance_model_triangle(const Instance *instance, uint32_t piece, Vec corners[3])
{
    const Model *model = instance->shape->model;
    model_corners(model, piece - model->brushes.list.count, corners);
    instance_turn_triangle(instance, corners);
}

INLINE uint32_t instance_contents(const Instance *instance, uint32_t piece)
{
    if (instance->contents)
        return instance->contents;
    const carom_shape *shape = instance->shape;
    return shape->model ? model_contents(shape->model, piece) : shape->ops->contents(shape, piece);
}

/* The sweep as seen from the shape's position. */
INLINE Sweep instance_sweep(const Instance *instance, const Sweep *sweep)
{
    Sweep local = *sweep;
    local.from = vec_sub(sweep->from, instance->position);
    return local;
}

#endif
