#include "broadphase/instance.h"

Convex instance_piece(const Instance *instance, uint32_t piece, TriangleSolid *room)
{
    const carom_shape *shape = instance->shape;
    Vec corners[3];
    if (shape->model && piece >= shape->model->brushes.list.count) {
        instance_model_triangle(instance, piece, corners);
        return convex_triangle(room, corners);
    }
    if (!shape->model && instance_triangle(instance, piece, corners))
        return convex_triangle(room, corners);
    if (!instance->turned)
        return shape->ops->convex(shape, piece, instance->up);
    Convex solid = shape->ops->convex(shape, piece, instance->up);
    convex_transform(&solid, &instance->basis, &instance->normals);
    return solid;
}
