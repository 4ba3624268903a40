/* A shape where it stands in a world, as a search meets it. */
#ifndef CAROM_PLACED_H
#define CAROM_PLACED_H

#include "geometry/sweep.h"
#include "space/shape.h"

typedef struct {
    const carom_shape *shape;
    Vec position;
    int64_t id;        /* breaks ties */
    int32_t body;      /* handed back with a hit */
    uint32_t contents; /* of every piece; zero if a model's pieces keep their own */
    int up;
    bool shifted; /* the position is not zero */
    bool turned;  /* rotated or scaled; otherwise the matrices are not set */
    Matrix basis, normals;
} Placed;

/* A piece's place in space is given from the shape's position, along the world's axes. A shape that is not
 * a model is one piece, number 0. The result may point into `room`. */
Convex placed_piece(const Placed *placed, uint32_t piece, TriangleSolid *room);

/* A model's triangle, anticlockwise from the front even if the placement mirrors it. */
INLINE void placed_corners(const Placed *placed, uint32_t piece, Vec corners[3])
{
    const Model *model = placed->shape->model;
    model_corners(model, piece - model->brushes.list.count, corners);
    if (!UNLIKELY(placed->turned))
        return;
    bool mirrored = matrix_determinant(&placed->basis) < 0;
    Vec second = mirrored ? corners[2] : corners[1], third = mirrored ? corners[1] : corners[2];
    corners[0] = matrix_apply(&placed->basis, corners[0]);
    corners[1] = matrix_apply(&placed->basis, second);
    corners[2] = matrix_apply(&placed->basis, third);
}

INLINE uint32_t placed_contents(const Placed *placed, uint32_t piece)
{
    if (placed->contents)
        return placed->contents;
    const Model *model = placed->shape->model;
    size_t brush_count = model->brushes.list.count;
    return piece < brush_count ? model->brushes.list.items[piece].contents
                               : model_material(model, piece - brush_count).contents;
}

/* The sweep as seen from the shape's position. */
INLINE Sweep placed_sweep(const Placed *placed, const Sweep *sweep)
{
    Sweep local = *sweep;
    local.from = vec_sub(sweep->from, placed->position);
    return local;
}

#endif
