#include "space/placed.h"

#include "base/simd.h"
#include "geometry/ray.h"

/* Normals whose sine is below this are the same but for rounding. */
static const double SAME_SINE = 1e-12;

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

INLINE double trailing_side(double normal, double half)
{
    return normal == 0 ? 0 : copysign(half, normal);
}

/* The middle of the stopped box's corner, edge or face that is nearest the surface. */
INLINE Vec box_lowest(const Placed *placed, const Sweep *sweep, const Contact *contact)
{
    Vec n = contact->normal, half = sweep->half;
    Vec center = vec_along(vec_sub(sweep->from, placed->position), sweep->delta, greater(contact->stop, 0));
    return vec_sub(center,
                   vec(trailing_side(n.x, half.x), trailing_side(n.y, half.y), trailing_side(n.z, half.z)));
}

/* The usual case, without a search: the brush is right beneath that, or beneath the nearest part of the box.
 */
static bool slanted_point(const Brush *brush, const PlaneBlock *blocks, const Contact *contact, Vec lowest,
                          double noise, Vec *point)
{
    Plane plane = {contact->normal, 0};
    bool slanted = contact->plane >= BRUSH_BOX_PLANES;
    if (slanted) {
        plane = block_plane(blocks, (unsigned)contact->plane - BRUSH_BOX_PLANES);
        lowest = vec_along(lowest, plane.normal, -plane_distance(plane, lowest));
    }
    *point = vec_min(vec_max(lowest, brush->box.low), brush->box.high);
    D4 outside = d4_all(slanted ? fabs(plane_distance(plane, *point)) : 0);
    for (const PlaneBlock *block = blocks; block < blocks + brush->face_blocks; block++)
        outside =
            d4_max(outside, d4_sub(d4_dot(d4_load(block->x), d4_load(block->y), d4_load(block->z), *point),
                                   d4_load(block->offset)));
    return d4_largest(outside) <= noise;
}

/* The same for a triangle: the point beneath the box's lowest, if the contact is with the face. */
static bool triangle_point(const Vec corners[3], const Sweep *sweep, Vec normal, Vec lowest, Vec *point)
{
    Sides sides = {vec_sub(corners[0], lowest), vec_sub(corners[1], corners[0]),
                   vec_sub(corners[2], corners[0])};
    Vec across = vec_cross(sides.first, sides.second), tilt = vec_cross(across, normal);
    double facing = vec_dot(across, normal);
    *point = vec_along(lowest, normal, vec_dot(normal, sides.corner));
    return vec_largest(vec_abs(tilt)) <= fabs(facing) * SAME_SINE &&
           line_meets_triangle(normal, sides, facing, sweep->noise);
}

static NOINLINE Vec any_point(const Placed *placed, uint32_t piece, const Sweep *sweep,
                              const Contact *contact)
{
    const Model *model = placed->shape->model;
    Vec corners[3], point;
    if (model && piece >= model->brushes.list.count && sweep->kind == MOVER_BOX) {
        placed_corners(placed, piece, corners);
        if (triangle_point(corners, sweep, contact->normal, box_lowest(placed, sweep, contact), &point))
            return point;
    }
    TriangleSolid room;
    Convex solid = placed_piece(placed, piece, &room);
    Sweep local = placed_sweep(placed, sweep);
    return sweep_point(&local, &solid, contact);
}

INLINE Vec solid_point(const Placed *placed, uint32_t piece, const Sweep *sweep, const Contact *contact)
{
    const Model *model = placed->shape->model;
    if (sweep->kind == MOVER_BOX && model && piece < model->brushes.list.count &&
        contact->plane != NO_PLANE) {
        const Brush *brush = &model->brushes.list.items[piece];
        Vec lowest = box_lowest(placed, sweep, contact), point;
        if (brush->blocks == 0)
            return vec_min(vec_max(lowest, brush->box.low), brush->box.high);
        if (slanted_point(brush, brush_blocks(&model->brushes, brush), contact, lowest, sweep->noise, &point))
            return point;
    }
    return any_point(placed, piece, sweep, contact);
}

/* A ray's point is where it would arrive; if it ends short, the point beneath its end. */
INLINE Vec ray_point(const Sweep *sweep, const Contact *contact)
{
    double rate = -vec_dot(contact->normal, sweep->delta),
           time = lesser(contact->stop + sweep->skin / rate, 1);
    return vec_along(vec_along(sweep->from, sweep->delta, time), contact->normal,
                     (time - contact->stop) * rate - sweep->skin);
}

void placed_describe(const Placed *placed, uint32_t piece, const Sweep *sweep, const Contact *contact,
                     uint32_t *surface, Vec *point)
{
    *surface = surface_of(placed, piece, contact);
    *point = sweep->kind == MOVER_POINT && placed->shape->radius == 0
                 ? ray_point(sweep, contact)
                 : vec_add(solid_point(placed, piece, sweep, contact), placed->position);
}
