#include "geometry/convex.h"

/* An axis whose cosine with a direction is below this lies square to it. */
static const double SQUARE_COSINE = 1e-9;

static const Vec point_vertices[] = {{0, 0, 0}}, segment_vertices[] = {{-1, 0, 0}, {1, 0, 0}};
static const Polytope point = {.vertex_count = 1, .vertices = point_vertices};
static const Polytope segment = {.vertex_count = 2, .vertices = segment_vertices};
const Edge triangle_edges[3] = {{0, 1, 0, 1}, {1, 2, 0, 1}, {2, 0, 0, 1}};

Convex convex_of(const Polytope *core)
{
    return (Convex){core, {0, 0, 0}, 0, true, false, MATRIX_IDENTITY, MATRIX_IDENTITY};
}

Convex convex_box(Vec center, Vec half)
{
    return (Convex){&polytope_cube, center, 0, false, false, {{half.x, 0, 0}, {0, half.y, 0}, {0, 0, half.z}},
                    MATRIX_IDENTITY};
}

Convex convex_round(Vec reach, double radius)
{
    bool is_point = vec_equal(reach, vec_all(0));
    return (Convex){
        is_point ? &point : &segment, {0, 0, 0}, radius, is_point, false, {.x = reach}, MATRIX_IDENTITY};
}

Convex convex_triangle(TriangleSolid *room, const Vec corners[3])
{
    Vec normal = vec_unit(vec_cross(vec_sub(corners[1], corners[0]), vec_sub(corners[2], corners[0])));
    room->faces[0] = (Plane){normal, vec_dot(normal, corners[0])};
    room->faces[1] = (Plane){vec_negate(normal), -room->faces[0].offset};
    for (int i = 0; i < 3; i++) {
        Vec outward = vec_unit(vec_cross(vec_sub(corners[(i + 1) % 3], corners[i]), normal));
        room->vertices[i] = corners[i];
        room->faces[2 + i] = (Plane){outward, vec_dot(outward, corners[i])};
    }
    room->polytope = (Polytope){3, 5, 3, room->vertices, room->faces, triangle_edges, NULL};
    return convex_of(&room->polytope);
}

Convex brush_convex(const BrushSet *set, size_t brush)
{
    if (set->solids.items[brush])
        return convex_of(set->solids.items[brush]);
    Bounds box = set->list.items[brush].box;
    Convex solid = convex_box(bounds_center(box), bounds_half(box));
    solid.aligned = true;
    return solid;
}

void convex_transform(Convex *convex, const Matrix *basis, const Matrix *normals)
{
    convex->basis = convex->plain ? *basis : matrix_multiply(basis, &convex->basis);
    convex->normals = convex->plain ? *normals : matrix_multiply(normals, &convex->normals);
    convex->origin = matrix_apply(basis, convex->origin);
    convex->radius *= vec_length(basis->x);
    convex->plain = convex->core == &point;
    convex->aligned = false;
}

Bounds convex_bounds(const Convex *convex)
{
    if (convex->core->vertex_count <= 2 || convex->core == &polytope_cube) {
        Matrix spread = matrix_abs(&convex->basis);
        Vec half = vec_add(vec_add(spread.x, spread.y), vec_add(spread.z, vec_all(convex->radius)));
        return bounds_around(convex->origin, convex->core == &point ? vec_all(convex->radius) : half);
    }
    Bounds bounds = BOUNDS_EMPTY;
    for (uint32_t i = 0; i < convex->core->vertex_count; i++)
        bounds = bounds_add(bounds, convex_vertex(convex, i));
    return bounds;
}

Vec convex_support(const Convex *convex, Vec direction)
{
    const Polytope *core = convex->core;
    if (core == &point)
        return convex->origin;
    Vec local = convex->plain ? direction : matrix_apply_transposed(&convex->basis, direction);
    if (core == &segment)
        return vec_along(convex->origin, convex->basis.x, copysign(1, local.x));
    if (core == &polytope_cube)
        return convex_vertex(convex, (uint32_t)((local.x > 0) + 2 * (local.y > 0) + 4 * (local.z > 0)));
    uint32_t best = 0;
    double most = vec_dot(core->vertices[0], local);
    for (uint32_t i = 1; i < core->vertex_count; i++) {
        double reach = vec_dot(core->vertices[i], local);
        best = reach > most ? i : best;
        most = greater(reach, most);
    }
    return convex_vertex(convex, best);
}

static Vec toward(Vec axis, Vec direction)
{
    double along = vec_dot(axis, direction);
    bool square = along * along <= SQUARE_COSINE * SQUARE_COSINE * vec_dot(axis, axis);
    return vec_scale(axis, square ? 0 : copysign(1, along));
}

Vec convex_middle_support(const Convex *convex, Vec direction)
{
    if (convex->core != &segment && convex->core != &polytope_cube)
        return convex_support(convex, direction);
    Vec sum = vec_add(convex->origin, toward(convex->basis.x, direction));
    return vec_add(sum, vec_add(toward(convex->basis.y, direction), toward(convex->basis.z, direction)));
}
