/* The surface and the point of a hit. They are worked out afterwards, for the one contact that a query
 * reports. */
#ifndef CAROM_BROADPHASE_HIT_DETAILS_H
#define CAROM_BROADPHASE_HIT_DETAILS_H

#include "broadphase/instance.h"

/* The middle of the stopped mover's bounds, from the shape's position. */
INLINE Vec stopped_center(const Instance *instance, const Sweep *sweep, const Contact *contact)
{
    return vec_along(vec_sub(sweep->from, instance->position), sweep->delta, greater(contact->stop, 0));
}

/* For a box that has struck a side of a box. */
INLINE Vec box_point(const Instance *instance, Bounds struck, const Sweep *sweep, const Contact *contact)
{
    Vec lowest = vec_sub(stopped_center(instance, sweep, contact), vec_mul(contact->normal, sweep->half));
    return vec_min(vec_max(lowest, struck.low), struck.high);
}

/* A ray's point is where it would arrive; if it ends short, the point beneath its end. */
INLINE Vec ray_point(const Sweep *sweep, const Contact *contact)
{
    double rate = -vec_dot(contact->normal, sweep->delta),
           time = lesser(contact->stop + sweep->skin / rate, 1);
    return vec_along(vec_along(sweep->from, sweep->delta, time), contact->normal,
                     (time - contact->stop) * rate - sweep->skin);
}

/* For a shape that has the `surface` operation. */
uint32_t hit_surface(const Instance *instance, uint32_t piece, const Contact *contact);
Vec hit_point(const Instance *instance, uint32_t piece, const Sweep *sweep, const Contact *contact);

/* For a shape that has the `reported_piece` operation. The point is the world's. */
uint32_t hit_reported_piece(const Instance *instance, uint32_t piece, Vec point);

/* Sets the hit's surface and point. The sweep is the world's. */
INLINE void hit_set_details(const Instance *instance, uint32_t piece, const Sweep *sweep,
                            const Contact *contact, carom_hit *hit)
{
    const carom_shape *shape = instance->shape;
    const Model *model = shape->model;
    const Brush *brush = NULL;
    if (model && piece >= model->brushes.list.count) {
        hit->surface = model_material(model, piece - model->brushes.list.count).surface;
    } else if (model && contact->plane != NO_PLANE) {
        brush = &model->brushes.list.items[piece];
        hit->surface = model->brushes.surfaces.items[brush->first_surface + (uint32_t)contact->plane];
    } else {
        hit->surface = shape->ops->surface ? hit_surface(instance, piece, contact) : 0;
    }
    /* Whether a piece of another composite is round is not known without fetching it. */
    if (sweep->kind == MOVER_POINT &&
        (model || shape->field || (shape->radius == 0 && !shape_is_composite(shape)))) {
        hit->point = ray_point(sweep, contact);
    } else if (brush && brush->blocks == 0 && sweep->kind == MOVER_BOX) {
        hit->point = vec_add(box_point(instance, brush->box, sweep, contact), instance->position);
    } else {
        hit->point = vec_add(hit_point(instance, piece, sweep, contact), instance->position);
    }
}

#endif
