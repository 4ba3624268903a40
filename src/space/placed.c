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

static uint32_t surface_of(const Placed *placed, uint32_t piece, const Contact *contact)
{
    const Model *model = placed->shape->model;
    if (!model)
        return 0;
    const BrushSet *brushes = &model->brushes;
    if (piece >= brushes->list.count)
        return model_material(model, piece - brushes->list.count).surface;
    const Brush *brush = &brushes->list.items[piece];
    if (contact->plane != NO_PLANE)
        return brushes->surfaces.items[brush->first_surface + (uint32_t)contact->plane];
    Vec normal = placed->turned ? matrix_apply_transposed(&placed->basis, contact->normal) : contact->normal;
    return brush_surface_toward(brushes, brush, normal);
}

/* The usual case, without a search: the point of a box's nearest corner, edge or face that is over a brush.
 */
static bool box_point(const Placed *placed, uint32_t piece, const Sweep *sweep, const Contact *contact,
                      Vec *point)
{
    const Model *model = placed->shape->model;
    if (!model || piece >= model->brushes.list.count || contact->plane == NO_PLANE)
        return false;
    const Brush *brush = &model->brushes.list.items[piece];
    Vec n = contact->normal, side = vec((n.x < 0) - (n.x > 0), (n.y < 0) - (n.y > 0), (n.z < 0) - (n.z > 0));
    Vec center = vec_along(vec_sub(sweep->from, placed->position), sweep->delta, greater(contact->stop, 0));
    Vec near = vec_add(center, vec_mul(side, sweep->half));
    const PlaneBlock *blocks = brush_blocks(&model->brushes, brush);
    bool slanted = contact->plane >= BRUSH_BOX_PLANES;
    if (slanted)
        near = vec_along(
            near, n, -plane_distance(block_plane(blocks, (unsigned)contact->plane - BRUSH_BOX_PLANES), near));
    *point = vec_min(vec_max(near, brush->box.low), brush->box.high);
    double outside = slanted ? fabs(vec_dot(n, vec_sub(*point, near))) : 0;
    for (unsigned i = 0; i < 4U * brush->face_blocks; i++)
        outside = greater(outside, plane_distance(block_plane(blocks, i), *point));
    return outside <= sweep->noise;
}

/* A ray's point is where it would arrive; if it ends short, the point beneath its end. */
static Vec ray_point(const Sweep *sweep, const Contact *contact)
{
    double rate = -vec_dot(contact->normal, sweep->delta), distance = sweep->skin + contact->stop * rate;
    double time = lesser(distance / rate, 1);
    return vec_along(vec_along(sweep->from, sweep->delta, time), contact->normal, rate * time - distance);
}

void placed_describe(const Placed *placed, uint32_t piece, const Sweep *sweep, const Contact *contact,
                     uint32_t *surface, Vec *point)
{
    *surface = surface_of(placed, piece, contact);
    if (sweep->kind == MOVER_POINT && placed->shape->radius == 0) {
        *point = ray_point(sweep, contact);
        return;
    }
    if (!box_point(placed, piece, sweep, contact, point)) {
        TriangleSolid room;
        Convex solid = placed_piece(placed, piece, &room);
        Sweep local = placed_sweep(placed, sweep);
        *point = sweep_point(&local, &solid, contact);
    }
    *point = vec_add(*point, placed->position);
}
