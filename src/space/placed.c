#include "space/placed.h"

Convex placed_piece(const Placed *placed, uint32_t piece, TriangleSolid *room)
{
    const Model *model = placed->shape->model;
    if (!model)
        return shape_convex(placed->shape, placed->up, placed->turned ? &placed->basis : NULL);
    if (piece >= model->brushes.list.count) {
        Vec corners[3];
        placed_corners(placed, piece, corners);
        return convex_triangle(room, corners);
    }
    Convex solid = brush_convex(&model->brushes, piece);
    if (placed->turned)
        convex_transform(&solid, &placed->basis, &placed->normals);
    return solid;
}
