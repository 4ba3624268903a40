/* A shape is a convex solid or a model. It never changes, and is shared by counting references. */
#ifndef CAROM_BROADPHASE_SHAPE_H
#define CAROM_BROADPHASE_SHAPE_H

#include "collide/convex.h"
#include "broadphase/model.h"

#include <stdatomic.h>

typedef enum { SHAPE_BOX, SHAPE_SPHERE, SHAPE_CAPSULE, SHAPE_OBB, SHAPE_HULL, SHAPE_MODEL } ShapeKind;

struct carom_shape {
    ShapeKind kind;
    atomic_uint references;
    Vec center, half; /* of the box or the OBB; for other kinds, of the bounds, with z up */
    double radius;    /* sphere and capsule */
    Quat rotation;    /* OBB */
    Polytope *hull;
    Model *model;
};

/* Both take over their argument, and free it if they fail, which is when memory runs out. The model must be
 * finished, and is left empty. */
carom_shape *shape_from_model(Model *model);
carom_shape *shape_from_polytope(Polytope *hull);

carom_shape *shape_retain(carom_shape *shape);

/* Any shape but a model, under a matrix or NULL. A capsule lies along the axis `up`; the matrix must scale a
 * sphere or capsule evenly. */
Convex shape_convex(const carom_shape *shape, int up, const Matrix *basis);

Bounds shape_bounds(const carom_shape *shape, int up, const Matrix *basis);

/* Corners of triangles, three each, anticlockwise from outside. */
typedef ARRAY(Vec) Corners;

/* Appends the surface of the shape; of a model, the pieces whose contents meet the mask. Round shapes are
 * approximated, and a capsule lies along the axis `up`. False when memory runs out. */
bool shape_triangles(const carom_shape *shape, uint32_t mask, int up, Corners *corners);

#endif
