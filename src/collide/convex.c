#include "collide/convex.h"

static const Vec point_vertices[] = {{0, 0, 0}}, segment_vertices[] = {{-1, 0, 0}, {1, 0, 0}};
const Polytope polytope_point = {.vertex_count = 1, .vertices = point_vertices};
const Polytope polytope_segment = {.vertex_count = 2, .vertices = segment_vertices};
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

Convex convex_triangle(TriangleSolid *room, const Vec corners[3])
{
    Vec normal = vec_unit(vec_cross(vec_sub(corners[1], corners[0]), vec_sub(corners[2], corners[0])));
    room->faces[0] = (Plane){normal, vec_dot(normal, corners[0])};
    room->faces[1] = (Plane){vec_negate(normal), -room->faces[0].offset};
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        Vec outward = vec_unit(vec_cross(vec_sub(corners[(i + 1) % 3], corners[i]), normal));
        room->vertices[i] = corners[i];
        room->faces[2 + i] = (Plane){outward, vec_dot(outward, corners[i])};
    }
    room->polytope = (Polytope){3, 5, 3, room->vertices, room->faces, triangle_edges, NULL, NULL};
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
    convex->plain = convex->core == &polytope_point;
    convex->aligned = false;
}

Bounds convex_bounds(const Convex *convex)
{
    if (convex->core->vertex_count <= 2 || convex->core == &polytope_cube) {
        Matrix spread = matrix_abs(&convex->basis);
        Vec half = vec_add(vec_add(spread.x, spread.y), vec_add(spread.z, vec_all(convex->radius)));
        return bounds_around(convex->origin,
                             convex->core == &polytope_point ? vec_all(convex->radius) : half);
    }
    Bounds bounds = BOUNDS_EMPTY;
    for (uint32_t i = 0; i < convex->core->vertex_count; i++)
        bounds = bounds_add(bounds, convex_vertex(convex, i));
    return bounds;
}
