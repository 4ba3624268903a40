#include "broadphase/hit_details.h"

#include "collide/distance.h"
#include "collide/ray.h"
#include "collide/sweep_wide.h"

/* Normals whose sine is below this are the same but for rounding. */
static const double SAME_SINE = 1e-12;

uint32_t hit_surface(const Instance *instance, uint32_t piece, const Contact *contact)
{
    const carom_shape *shape = instance->shape;
    Vec normal =
        instance->turned ? matrix_apply_transposed(&instance->basis, contact->normal) : contact->normal;
    return shape->ops->surface(shape, piece, normal);
}

uint32_t hit_reported_piece(const Instance *instance, uint32_t piece, Vec point)
{
    point = vec_sub(point, instance->position);
    if (instance->turned)
        point = matrix_apply_transposed(&instance->normals, point);
    return instance->shape->ops->reported_piece(instance->shape, piece, point);
}

/* A stopped mover. `lowest` is the middle of its corner, edge or face that is nearest the surface. */
typedef struct {
    Vec center, half, lowest, normal;
    double noise;
} Stopped;

/* The usual case, which needs no GJK: the brush is right beneath the mover's `lowest` point, or beneath the
 * part of the mover that is nearest to it. */
static bool brush_point(const Stopped *mover, const Brush *brush, const PlaneBlock *blocks, int struck,
                        Vec *point)
{
    Plane plane = {mover->normal, 0};
    Vec lowest = mover->lowest;
    bool slanted = struck >= BRUSH_BOX_PLANES;
    if (slanted) {
        plane = block_plane(blocks, (unsigned)struck - BRUSH_BOX_PLANES);
        lowest = vec_along(lowest, plane.normal, -plane_distance(plane, lowest));
    }
    Vec inside = vec_min(vec_max(lowest, brush->box.low), brush->box.high);
    D4 outside = d4_all(slanted ? fabs(plane_distance(plane, inside)) : 0);
    for (const PlaneBlock *block = blocks; block < blocks + brush->face_blocks; block++)
        outside = d4_max(outside, block_heights(block, inside));
    *point = inside;
    return d4_largest(outside) <= mover->noise;
}

/* The same for a triangle: the point beneath the lowest, if the contact is with the face. */
static bool triangle_point(const Stopped *mover, const Vec corners[3], Vec *point)
{
    Sides sides = {vec_sub(corners[0], mover->lowest), vec_sub(corners[1], corners[0]),
                   vec_sub(corners[2], corners[0])};
    Vec across = vec_cross(sides.first, sides.second), tilt = vec_cross(across, mover->normal);
    double facing = vec_dot(across, mover->normal);
    *point = vec_along(mover->lowest, mover->normal, vec_dot(mover->normal, sides.corner));
    return vec_largest(vec_abs(tilt)) <= fabs(facing) * SAME_SINE &&
           line_meets_triangle(mover->normal, sides, facing, mover->noise);
}

/* A capsule that leads with one end has the edge or corner that it struck right beneath that. */
static bool capsule_point(const Stopped *capsule, const Convex *solid, const Vec corners[3], Vec *point)
{
    if (solid->core != &polytope_segment ||
        vec_equal(axis_toward(solid->basis.x, capsule->normal), vec_all(0)))
        return false;
    double heights[3];
    for (int i = 0; i < 3; i++)
        heights[i] = vec_dot(capsule->normal, vec_sub(corners[i], capsule->lowest));
    int lowest = heights[0] < heights[1] ? 0 : 1;
    lowest = heights[2] < heights[lowest] ? 2 : lowest;
    int from = (lowest + 1) % 3, to = (lowest + 2) % 3;
    Vec beneath = vec_along(capsule->lowest, capsule->normal, greater(heights[from], heights[to]));
    Vec away = away_from_edge(beneath, corners[from], corners[to]);
    *point = vec_sub(beneath, away);
    return vec_largest(vec_abs(away)) <= 2 * EDGE_DELAY * capsule->noise;
}

/* The point of a segment, nearest to a box's middle, that is in the box. The ends are given from the middle.
 */
static bool segment_in_box(Vec from, Vec to, Vec half, Vec *point)
{
    Vec way = vec_sub(to, from);
    double first = 0, last = 1, square = vec_dot(way, way);
    for (int axis = 0; axis < 3; axis++) {
        double start = vec_at(from, axis), rate = vec_at(way, axis),
               reach = copysign(vec_at(half, axis), rate);
        if (rate != 0) {
            first = greater(first, (-reach - start) / rate);
            last = lesser(last, (reach - start) / rate);
        } else if (fabs(start) > fabs(reach)) {
            return false;
        }
    }
    *point = vec_along(from, way, square > 0 ? clamp(-vec_dot(from, way) / square, first, last) : 0);
    return first <= last;
}

/* Otherwise the box, pressed onto the piece, nearly always touches one of the piece's highest edges or
 * corners. */
static bool rim_point(const Stopped *box, const Polytope *piece, Vec *point)
{
    double top = -INFINITY;
    for (uint32_t i = 0; i < piece->vertex_count; i++)
        top = greater(top, vec_dot(piece->vertices[i], box->normal));
    Vec center = vec_along(box->center, box->normal, top - vec_dot(box->lowest, box->normal));
    Vec half = vec_add(box->half, vec_all(box->noise));
    for (const Edge *edge = piece->edges; edge < piece->edges + piece->edge_count; edge++) {
        Vec from = piece->vertices[edge->from], to = piece->vertices[edge->to];
        bool from_top = vec_dot(from, box->normal) >= top - box->noise;
        bool to_top = vec_dot(to, box->normal) >= top - box->noise;
        if ((from_top || to_top) && segment_in_box(vec_sub(from_top ? from : to, center),
                                                   vec_sub(to_top ? to : from, center), half, point)) {
            *point = vec_add(*point, center);
            return true;
        }
    }
    return false;
}

INLINE double leading_side(double normal, double half)
{
    return normal == 0 ? 0 : copysign(half, -normal);
}

static bool model_point(const Instance *instance, uint32_t piece, const Sweep *sweep, const Contact *contact,
                        Vec *point)
{
    Vec n = contact->normal, half = sweep->half, center = stopped_center(instance, sweep, contact);
    bool is_box = sweep->kind == MOVER_BOX;
    Vec tip = is_box ? vec(leading_side(n.x, half.x), leading_side(n.y, half.y), leading_side(n.z, half.z))
                     : convex_tip(sweep->solid, n);
    Stopped mover = {center, half, vec_add(center, tip), n, sweep->noise};
    const Model *model = instance->shape->model;
    if (!model || piece >= model->brushes.list.count) {
        Vec corners[3];
        if (model)
            instance_model_triangle(instance, piece, corners);
        else if (!instance_triangle(instance, piece, corners))
            return false;
        const Polytope rim = {
            .vertex_count = 3, .edge_count = 3, .vertices = corners, .edges = triangle_edges};
        return triangle_point(&mover, corners, point) ||
               (is_box ? rim_point(&mover, &rim, point)
                       : capsule_point(&mover, sweep->solid, corners, point));
    }
    const BrushSet *brushes = &model->brushes;
    const Brush *brush = &brushes->list.items[piece];
    const Polytope *solid = brushes->solids.items[piece];
    return contact->plane != NO_PLANE &&
           (brush_point(&mover, brush, brush_blocks(brushes, brush), contact->plane, point) ||
            (is_box && solid && rim_point(&mover, solid, point)));
}

static NOINLINE Vec any_point(const Instance *instance, uint32_t piece, const Sweep *sweep,
                              const Contact *contact)
{
    TriangleSolid room;
    Convex solid = instance_piece(instance, piece, &room);
    Sweep local = instance_sweep(instance, sweep);
    if (sweep->kind == MOVER_POINT && solid.radius == 0)
        return ray_point(&local, contact);
    return sweep_point(&local, &solid, contact);
}

Vec hit_point(const Instance *instance, uint32_t piece, const Sweep *sweep, const Contact *contact)
{
    const carom_shape *shape = instance->shape;
    Vec point;
    if (shape->kind == SHAPE_BOX && contact->plane != NO_PLANE)
        return box_point(instance, bounds_around(shape->center, shape->half), sweep, contact);
    if (sweep->kind != MOVER_POINT && shape_is_composite(shape) &&
        model_point(instance, piece, sweep, contact, &point))
        return point;
    return any_point(instance, piece, sweep, contact);
}
