/* The surface of a shape as triangles, to draw or export. */
#include "broadphase/shape.h"

/* A round shape is an octahedron whose edges are halved this often: 128 triangles, and a band for a capsule.
 */
enum { ROUNDNESS = 2 };

static bool append(Corners *corners, Vec a, Vec b, Vec c)
{
    return ARRAY_PUSH(*corners, a) && ARRAY_PUSH(*corners, b) && ARRAY_PUSH(*corners, c);
}

/* Each face is a fan from the first corner that one of its edges names. */
static bool append_polytope(Corners *corners, const Convex *solid)
{
    const Polytope *core = solid->core;
    uint32_t *hubs = memory_zeroed(core->face_count, sizeof *hubs);
    bool done = hubs != NULL;
    for (uint32_t i = 0; done && i < 2 * core->edge_count; i++) {
        Edge edge = core->edges[i / 2];
        if (i % 2)
            edge = (Edge){edge.to, edge.from, edge.right, edge.left};
        if (hubs[edge.left] == 0)
            hubs[edge.left] = edge.from + 1U;
        uint32_t hub = hubs[edge.left] - 1;
        if (hub != edge.from && hub != edge.to)
            done = append(corners, convex_vertex(solid, hub), convex_vertex(solid, edge.from),
                          convex_vertex(solid, edge.to));
    }
    memory_free(hubs);
    return done;
}

typedef struct {
    Corners *corners;
    double radius;
    Vec shift; /* from the middle of the shape to the middle of this cap */
} Cap;

/* The band is made by the upper cap, down from each edge on its rim. */
static bool append_band(const Cap *cap, Vec a, Vec b)
{
    if (vec_dot(cap->shift, vec_all(1)) <= 0 || vec_dot(a, cap->shift) != 0 || vec_dot(b, cap->shift) != 0)
        return true;
    a = vec_scale(a, cap->radius);
    b = vec_scale(b, cap->radius);
    return append(cap->corners, vec_add(b, cap->shift), vec_add(a, cap->shift), vec_sub(a, cap->shift)) &&
           append(cap->corners, vec_add(b, cap->shift), vec_sub(a, cap->shift), vec_sub(b, cap->shift));
}

/* NOLINTNEXTLINE(misc-no-recursion): ROUNDNESS deep */
static bool append_patch(const Cap *cap, Vec a, Vec b, Vec c, int halvings)
{
    if (halvings == 0)
        return append(cap->corners, vec_along(cap->shift, a, cap->radius),
                      vec_along(cap->shift, b, cap->radius), vec_along(cap->shift, c, cap->radius)) &&
               append_band(cap, a, b) && append_band(cap, b, c) && append_band(cap, c, a);
    Vec ab = vec_unit(vec_add(a, b)), bc = vec_unit(vec_add(b, c)), ca = vec_unit(vec_add(c, a));
    return append_patch(cap, a, ab, ca, halvings - 1) && append_patch(cap, ab, b, bc, halvings - 1) &&
           append_patch(cap, ca, bc, c, halvings - 1) && append_patch(cap, ab, bc, ca, halvings - 1);
}

static bool append_round(Corners *corners, const carom_shape *shape, int up)
{
    for (int octant = 0; octant < 8; octant++) {
        Vec sign = polytope_cube.vertices[octant];
        Cap cap = {corners, shape->radius, vec_axis(up, vec_at(sign, up) * (shape->half.z - shape->radius))};
        Vec x = vec(sign.x, 0, 0), y = vec(0, sign.y, 0), z = vec(0, 0, sign.z);
        bool mirrored = sign.x * sign.y * sign.z < 0;
        if (!append_patch(&cap, x, mirrored ? z : y, mirrored ? y : z, ROUNDNESS))
            return false;
    }
    return true;
}

static bool append_model(Corners *corners, const Model *model, uint32_t mask)
{
    for (size_t i = 0; i < model->brushes.list.count; i++) {
        Convex solid = brush_convex(&model->brushes, i);
        if (model->brushes.list.items[i].contents & mask && !append_polytope(corners, &solid))
            return false;
    }
    for (size_t i = 0; i < model->triangles.count; i++) {
        Vec points[3];
        model_corners(model, i, points);
        if (model_material(model, i).contents & mask && !append(corners, points[0], points[1], points[2]))
            return false;
    }
    return true;
}

bool shape_triangles(const carom_shape *shape, uint32_t mask, int up, Corners *corners)
{
    if (shape->kind == SHAPE_MODEL)
        return append_model(corners, shape->model, mask);
    if (shape->radius > 0)
        return append_round(corners, shape, up);
    Convex solid = shape_convex(shape, up, NULL);
    return append_polytope(corners, &solid);
}
