/* Where a body is, and keeping the trees in step with that. */
#ifndef CAROM_BODY_H
#define CAROM_BODY_H

#include "world/world.h"

/* The matrix that turns and scales a shape. False, and no matrix, if it would change nothing: a box or a
 * sphere never turns. */
INLINE bool shape_basis(const carom_shape *shape, const Quat *rotation, const Vec *scale, Matrix *basis)
{
    bool turned = shape->kind != SHAPE_BOX && shape->kind != SHAPE_SPHERE && !quat_is_identity(*rotation);
    if (!turned && vec_equal(*scale, vec_all(1)))
        return false;
    *basis = turned ? matrix_from_quat(*rotation) : MATRIX_IDENTITY;
    *basis = matrix_scale(basis, *scale);
    return true;
}

/* What a query can meet the body as. */
uint32_t body_contents(const Body *body);

/* Owner and owned never meet, and no body meets itself. */
INLINE bool bodies_related(const Body *a, const Body *b)
{
    return a == b || a->owner == b->id || b->owner == a->id;
}

/* The body must have a shape. */
void body_place(const carom_world *world, carom_body slot, const Pose *pose, Instance *instance);

Bounds body_bounds(const carom_world *world, const Body *body, const Pose *pose);

/* Gives the body a pose, keeping its trail and its tree. Triggers are the caller's to tell. */
bool body_relocate(carom_world *world, carom_body slot, Pose pose);

/* Puts the body in the tree that its shape, contents and flags call for, or takes it out of any. */
bool body_link(carom_world *world, carom_body slot);
void body_unlink(carom_world *world, carom_body slot);

/* Appends at least the bodies whose bounds meet the region, from the layers in the set (1 << Layer). The
 * terrain is in none. */
bool bodies_near(carom_world *world, Bounds region, unsigned layers, BodyList *list);

#endif
