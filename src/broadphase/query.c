#include "broadphase/query.h"

void kernels_visit_pieces(const Kernels *kernels, const Instance *instance, Bounds region, uint32_t mask,
                          BvhVisitor *visitor, void *context)
{
    mask = instance_mask(instance, mask);
    if (!shape_is_composite(instance->shape)) {
        if (mask)
            visitor(context, 0);
        return;
    }
    Vec center = vec_sub(bounds_center(region), instance->position);
    SweptAabb swept = instance_swept_aabb(instance, (SweptAabb){center, vec_all(0), bounds_half(region)});
    const double limit = 1;
    PieceQuery query = {swept, mask, &limit, visitor, context, kernels->visit, instance->up, 0};
    instance->shape->ops->visit_pieces(instance->shape, &query);
}
