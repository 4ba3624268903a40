#include "broadphase/instance.h"

Convex instance_piece(const Instance *instance, uint32_t piece, TriangleSolid *room)
{
    const Model *model = instance->shape->model;
    if (!model)
        return shape_convex(instance->shape, instance->up, instance->turned ? &instance->basis : NULL);
    if (piece >= model->brushes.list.count) {
        Vec corners[3];
        instance_corners(instance, piece, corners);
        return convex_triangle(room, corners);
    }
    Convex solid = brush_convex(&model->brushes, piece);
    if (instance->turned)
        convex_transform(&solid, &instance->basis, &instance->normals);
    return solid;
}
