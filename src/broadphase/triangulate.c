#include "broadphase/triangulate.h"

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

bool triangulate_capsule(Corners *corners, double radius, double reach, int axis)
{
    for (int octant = 0; octant < 8; octant++) {
        Vec sign = polytope_cube.vertices[octant];
        Cap cap = {corners, radius, vec_axis(axis, vec_at(sign, axis) * reach)};
        Vec x = vec(sign.x, 0, 0), y = vec(0, sign.y, 0), z = vec(0, 0, sign.z);
        bool mirrored = sign.x * sign.y * sign.z < 0;
        if (!append_patch(&cap, x, mirrored ? z : y, mirrored ? y : z, ROUNDNESS))
            return false;
    }
    return true;
}

/* A sphere or capsule that lies anyhow: it is made along z, then turned and moved. */
static bool append_round(Corners *corners, const Convex *solid)
{
    Vec reach = vec_sub(convex_vertex(solid, solid->core->vertex_count - 1), solid->origin);
    double length = vec_length(reach);
    Vec z = length > 0 ? vec_unit(reach) : vec(0, 0, 1);
    Vec x = vec_unit(vec_cross(vec_axis(fabs(z.y) < 0.5 ? 1 : 2, 1), z));
    Matrix turn = {x, vec_cross(z, x), z};
    size_t first = corners->count;
    if (!triangulate_capsule(corners, solid->radius, length, 2))
        return false;
    for (size_t i = first; i < corners->count; i++)
        corners->items[i] = vec_add(matrix_apply(&turn, corners->items[i]), solid->origin);
    return true;
}

bool triangulate_piece(Corners *corners, const carom_shape *shape, uint32_t piece, int up)
{
    Vec points[3];
    if (shape_triangle(shape, piece, up, points))
        return append(corners, points[0], points[1], points[2]);
    Convex solid = shape->ops->convex(shape, piece, up);
    return solid.radius > 0 ? append_round(corners, &solid) : append_polytope(corners, &solid);
}

typedef struct {
    Corners *corners;
    const carom_shape *shape;
    int up;
    bool complete;
} Triangulation;

static void append_piece(void *context, uint32_t piece)
{
    Triangulation *job = context;
    job->complete = job->complete && triangulate_piece(job->corners, job->shape, piece, job->up);
}

bool shape_triangles(const carom_shape *shape, uint32_t mask, int up, Corners *corners)
{
    if (shape->ops->triangulate)
        return shape->ops->triangulate(shape, mask, up, corners);
    Triangulation job = {corners, shape, up, true};
    shape_visit_all(shape, shape_is_composite(shape) ? mask : CAROM_ALL, append_piece, &job);
    return job.complete;
}
