/* What a body's shape, scale and contents come to at a pose: its instance and its bounds. */
#ifndef CAROM_WORLD_BODY_SHAPE_H
#define CAROM_WORLD_BODY_SHAPE_H

#include "world/world.h"

/* The matrix that turns and scales a shape. False, and no matrix, if it would change nothing: a box or a
 * sphere never turns. */
INLINE bool shape_basis(const carom_shape *shape, const Quat *rotation, const Vec *scale, Matrix *basis)
{
    bool turned = shape_can_turn(shape) && !quat_is_identity(*rotation);
    if (!turned && vec_equal(*scale, vec_all(1)))
        return false;
    *basis = turned ? matrix_from_quat(*rotation) : MATRIX_IDENTITY;
    *basis = matrix_scale(basis, *scale);
    return true;
}

/* A composite's pieces keep their own contents, so that a solid door can hold a clip brush, unless the body
 * is declared as something else, such as a trigger made of solid brushes. */
INLINE bool body_keeps_piece_contents(const Body *body)
{
    const carom_shape *shape = body->shape;
    return shape_is_composite(shape) && (body->contents == shape->contents ||
                                         (body->contents == CAROM_SOLID && shape->contents & CAROM_SOLID));
}

/* The contents that a query can meet the body as. */
INLINE uint32_t body_contents(const Body *body)
{
    return !body->shape ? 0 : body_keeps_piece_contents(body) ? body->shape->contents : body->contents;
}

/* The body, which must have a shape, as a query meets it at a pose. */
INLINE void body_instance_as(const carom_world *world, carom_body slot, const Body *body, const Pose *pose,
                             Instance *instance)
{
    instance->shape = body->shape;
    instance->position = pose->position;
    instance->shifted = !vec_equal(pose->position, vec_all(0));
    instance->id = body->id;
    instance->body = slot;
    instance->contents = body_keeps_piece_contents(body) ? 0 : body->contents;
    instance->up = world->up;
    instance->turned = shape_basis(body->shape, &pose->rotation, &body->scale, &instance->basis);
    if (instance->turned)
        instance->normals = matrix_for_normals(&instance->basis);
}

INLINE void body_instance(const carom_world *world, carom_body slot, const Pose *pose, Instance *instance)
{
    body_instance_as(world, slot, world_body(world, slot), pose, instance);
}

INLINE Bounds body_bounds(const carom_world *world, const Body *body, const Pose *pose)
{
    if (!body->shape)
        return (Bounds){pose->position, pose->position};
    Matrix basis;
    bool turned = shape_basis(body->shape, &pose->rotation, &body->scale, &basis);
    return bounds_shift(shape_bounds(body->shape, world->up, turned ? &basis : NULL), pose->position);
}

/* The same where it stands, but without the room that an editable shape keeps for growing. */
INLINE Bounds body_present_bounds(const carom_world *world, const Body *body)
{
    if (!body->shape)
        return body_bounds(world, body, &body->pose);
    Matrix basis;
    bool turned = shape_basis(body->shape, &body->pose.rotation, &body->scale, &basis);
    return bounds_shift(shape_present_bounds(body->shape, world->up, turned ? &basis : NULL),
                        body->pose.position);
}

#endif
