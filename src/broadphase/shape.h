/* A shape is one convex solid, or a composite of many numbered convex pieces. It never changes, and is shared
 * by counting references.
 *
 * Each type of shape has a file, shape_*.c, that fills in a ShapeOps. Every query works from that table
 * alone. `kind`, `model` and `field` let the hot paths take short cuts for the commonest types; a new type
 * needs none.
 */
#ifndef CAROM_BROADPHASE_SHAPE_H
#define CAROM_BROADPHASE_SHAPE_H

#include "broadphase/model.h"
#include "collide/convex.h"

#include <stdatomic.h>

/* Boxes, spheres and capsules have closed forms in the kernels. Any other type is one of the last two. */
typedef enum { SHAPE_BOX, SHAPE_SPHERE, SHAPE_CAPSULE, SHAPE_CONVEX, SHAPE_COMPOSITE } ShapeKind;

/* Corners of triangles, three each, anticlockwise from outside. */
typedef ARRAY(Vec) Corners;

/* Asks a composite for the pieces that a swept AABB meets before the time `*limit`. */
typedef struct {
    SweptAabb swept;
    uint32_t mask;
    const double *limit; /* the visitor may lower it */
    BvhVisitor *visitor;
    void *context;
    BvhTraversal *traverse; /* the one to use, if the shape keeps its pieces in a BVH */
    int up;
    double start; /* pieces that it has left before this time may be left out */
} PieceQuery;

/* What a type of shape can do. All is in the shape's own coordinates: position, rotation and scale are the
 * caller's to apply. `up` is the world's up axis, along which a capsule lies and a height field rises. */
typedef struct {
    /* A piece that is not a triangle. A convex shape is its own only piece, number 0. The result may point
     * into the shape. */
    Convex (*convex)(const carom_shape *shape, uint32_t piece, int up);

    /* Optional. The bounds under a matrix or NULL. Without it they are those of the convex solid or, for a
     * composite, those of `center` and `half`. */
    Bounds (*bounds)(const carom_shape *shape, int up, const Matrix *basis);

    /* Optional. Appends triangles to draw, and gives false when memory runs out. Without it each piece that
     * has contents in the mask is triangulated. */
    bool (*triangulate)(const carom_shape *shape, uint32_t mask, int up, Corners *corners);

    /* Frees `data`. A type that has none leaves it out. */
    void (*free_data)(void *data);

    /* The rest is for composites alone. */

    /* Visits, once each and in any order, at least the pieces that are asked for. It must leave out those
     * without contents in the mask, and triangles without area. Ties between hits go to the lower number, so
     * a piece's number must be the same in every run. */
    void (*visit_pieces)(const carom_shape *shape, const PieceQuery *query);

    /* Optional. Whether the piece is a triangle, and if so its corners, anticlockwise from the front. */
    bool (*triangle)(const carom_shape *shape, uint32_t piece, int up, Vec corners[3]);

    uint32_t (*contents)(const carom_shape *shape, uint32_t piece);

    /* Optional. The surface number of the piece's side that faces most nearly along a direction, which need
     * not have unit length. Without it, it is 0: no name. */
    uint32_t (*surface)(const carom_shape *shape, uint32_t piece, Vec direction);

    /* Optional, for a shape whose pieces' numbers differ between runs. The first breaks ties in their place.
     * The second gives the number that a trace reports, from 0, for a piece and the point of the hit. */
    bool (*precedes)(const carom_shape *shape, uint32_t piece, uint32_t other);
    uint32_t (*reported_piece)(const carom_shape *shape, uint32_t piece, Vec point);

    /* Optional, for a shape whose bounds take in all that it could ever hold: those of what it holds now. */
    Bounds (*present_bounds)(const carom_shape *shape);
} ShapeOps;

struct carom_shape {
    ShapeKind kind;
    atomic_uint references;
    Vec center, half;   /* of the box or the OBB; for other types, of the bounds, with z up */
    double radius;      /* of a sphere or capsule */
    Quat rotation;      /* of an OBB */
    const Model *model; /* `data`, if that is a Model, for which the kernels have paths of their own */
    const struct Heightfield *field; /* likewise */
    uint32_t contents;               /* of a composite: those of all its pieces */
    uint32_t part_count;             /* of a compound; otherwise zero */
    const ShapeOps *ops;
    void *data;
    carom_shape *original; /* if this is a frozen copy of a shape that is edited; it holds a reference */
};

/* A shape with one reference. It takes over `data`, and frees that if it fails, which is when memory runs
 * out. */
carom_shape *shape_create(ShapeKind kind, const ShapeOps *ops, Vec center, Vec half, void *data);

/* Both take over their argument in the same way. The model must be finished, and is left empty. */
carom_shape *shape_from_model(Model *model);
carom_shape *shape_from_polytope(Polytope *hull);

carom_shape *shape_retain(carom_shape *shape);

INLINE bool shape_is_composite(const carom_shape *shape)
{
    return shape->kind == SHAPE_COMPOSITE;
}

/* Every shape can be placed. Of the composites, only a compound can be traced. */
INLINE bool shape_can_be_traced(const carom_shape *shape)
{
    return !shape_is_composite(shape) || shape->part_count > 0;
}

/* A box stays aligned with the axes however its body is rotated, and a sphere looks the same. */
INLINE bool shape_can_turn(const carom_shape *shape)
{
    return shape->kind != SHAPE_BOX && shape->kind != SHAPE_SPHERE;
}

/* Whether the piece is a triangle, and if so its corners. */
INLINE bool shape_triangle(const carom_shape *shape, uint32_t piece, int up, Vec corners[3])
{
    return shape->ops->triangle && shape->ops->triangle(shape, piece, up, corners);
}

/* Which of two pieces wins a tie. */
INLINE bool shape_precedes(const carom_shape *shape, uint32_t piece, uint32_t other)
{
    return UNLIKELY(shape->ops->precedes) ? shape->ops->precedes(shape, piece, other) : piece < other;
}

/* A convex shape under a matrix or NULL. The matrix must scale a sphere or capsule evenly. */
Convex shape_convex(const carom_shape *shape, int up, const Matrix *basis);

Bounds shape_bounds(const carom_shape *shape, int up, const Matrix *basis);

/* The bounds that a script is told. They may take long to find. */
Bounds shape_present_bounds(const carom_shape *shape, int up, const Matrix *basis);

/* Visits every piece that has contents in the mask. A convex shape is visited for any mask but zero. */
void shape_visit_all(const carom_shape *shape, uint32_t mask, BvhVisitor *visitor, void *context);

#endif
