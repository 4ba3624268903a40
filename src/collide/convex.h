/* Any convex solid as the exact, scalar kernels see it: a polytope under a matrix, moved, then thickened by a
 * radius. A sphere is a thick point, a capsule a thick segment, and a triangle a polytope without volume. */
#ifndef CAROM_COLLIDE_CONVEX_H
#define CAROM_COLLIDE_CONVEX_H

#include "collide/brush.h"
#include "collide/hull_tree.h"

typedef struct {
    const Polytope *core;
    Vec origin;
    double radius;
    bool plain;     /* both matrices are the identity, and need not be set */
    bool aligned;   /* a box whose sides face along the axes; other boxes may leave it unset */
    Matrix basis;   /* may be singular: a box can be flat */
    Matrix normals; /* carries face normals, up to their length */
} Convex;

/* Room for a triangle's polytope. Faces 0 and 1 are its front and back; the others stand on its edges. */
typedef struct {
    Polytope polytope;
    Vec vertices[3];
    Plane faces[5];
} TriangleSolid;

/* The cores of spheres and capsules; the segment runs from -1 to 1 along x. */
extern const Polytope polytope_point, polytope_segment;

extern const Edge triangle_edges[3];

Convex convex_of(const Polytope *core);
Convex convex_box(Vec center, Vec half);

/* The points within `radius` of the segment from `-reach` to `reach`. */
INLINE Convex convex_round(Vec reach, double radius)
{
    bool is_point = vec_equal(reach, vec_all(0));
    const Polytope *core = is_point ? &polytope_point : &polytope_segment;
    return (Convex){core, {0, 0, 0}, radius, is_point, false, {reach, {0, 0, 0}, {0, 0, 0}}, MATRIX_IDENTITY};
}

/* The result points into `room`. */
Convex convex_triangle(TriangleSolid *room, const Vec corners[3]);

Convex brush_convex(const BrushSet *set, size_t brush);

void convex_transform(Convex *convex, const Matrix *basis, const Matrix *normals);
Bounds convex_bounds(const Convex *convex);

typedef struct {
    double low, high;
} Interval;

/* From where to where the solid, radius included, lies along a unit direction. */
INLINE Interval convex_interval(const Convex *convex, Vec direction)
{
    const Polytope *core = convex->core;
    double middle = vec_dot(convex->origin, direction), reach = convex->radius;
    if (core->vertex_count == 2) {
        reach += fabs(vec_dot(convex->basis.x, direction));
    } else if (core == &polytope_cube) {
        Vec local = vec_abs(matrix_apply_transposed(&convex->basis, direction));
        reach += local.x + local.y + local.z;
    } else if (core->vertex_count > 1) {
        Vec local = convex->plain ? direction : matrix_apply_transposed(&convex->basis, direction);
        if (UNLIKELY(core->tree))
            return (Interval){middle - hull_tree_reach(core, vec_negate(local)),
                              middle + hull_tree_reach(core, local)};
        Interval interval = {INFINITY, -INFINITY};
        for (uint32_t i = 0; i < core->vertex_count; i++) {
            double along = vec_dot(core->vertices[i], local);
            interval = (Interval){lesser(interval.low, along), greater(interval.high, along)};
        }
        return (Interval){middle + interval.low, middle + interval.high};
    }
    return (Interval){middle - reach, middle + reach};
}

INLINE double convex_reach(const Convex *convex, Vec direction)
{
    if (!UNLIKELY(convex->core->tree))
        return convex_interval(convex, direction).high;
    Vec local = convex->plain ? direction : matrix_apply_transposed(&convex->basis, direction);
    return vec_dot(convex->origin, direction) + hull_tree_reach(convex->core, local);
}

/* Of an aligned box. */
INLINE Vec convex_half(const Convex *convex)
{
    return vec(convex->basis.x.x, convex->basis.y.y, convex->basis.z.z);
}

INLINE Vec convex_vertex(const Convex *convex, uint32_t index)
{
    Vec vertex = convex->core->vertices[index];
    return vec_add(convex->plain ? vertex : matrix_apply(&convex->basis, vertex), convex->origin);
}

INLINE Plane convex_face(const Convex *convex, uint32_t index)
{
    Plane face = convex->core->faces[index];
    if (convex->aligned) {
        face.offset = fabs(vec_dot(face.normal, convex_half(convex)));
    } else if (!convex->plain) {
        Vec point = matrix_apply(&convex->basis, vec_scale(face.normal, face.offset));
        face.normal = vec_unit(matrix_apply(&convex->normals, face.normal));
        face.offset = vec_dot(face.normal, point);
    }
    face.offset += vec_dot(face.normal, convex->origin);
    return face;
}

/* The support function: a point of the core that lies farthest along a direction. */
INLINE Vec convex_support(const Convex *convex, Vec direction)
{
    const Polytope *core = convex->core;
    if (core == &polytope_point)
        return convex->origin;
    if (core == &polytope_segment)
        return vec_along(convex->origin, convex->basis.x, copysign(1, vec_dot(convex->basis.x, direction)));
    Vec local = convex->plain ? direction : matrix_apply_transposed(&convex->basis, direction);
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

/* An axis whose cosine with a direction is below this lies square to it. */
#define SQUARE_COSINE 1e-9

INLINE Vec axis_toward(Vec axis, Vec direction)
{
    double along = vec_dot(axis, direction);
    bool square = along * along <= SQUARE_COSINE * SQUARE_COSINE * vec_dot(axis, axis);
    return vec_scale(axis, square ? 0 : copysign(1, along));
}

/* Like convex_support, but the middle of the edge or face where a whole one lies farthest, if it is a box or
 * capsule. */
INLINE Vec convex_middle_support(const Convex *convex, Vec direction)
{
    if (convex->core != &polytope_segment && convex->core != &polytope_cube)
        return convex_support(convex, direction);
    Vec sum = vec_add(convex->origin, axis_toward(convex->basis.x, direction));
    if (convex->core == &polytope_segment)
        return sum;
    return vec_add(sum,
                   vec_add(axis_toward(convex->basis.y, direction), axis_toward(convex->basis.z, direction)));
}

/* The point of the solid, radius included, that leads toward a surface with this normal. */
INLINE Vec convex_tip(const Convex *convex, Vec normal)
{
    return vec_along(convex_middle_support(convex, vec_negate(normal)), normal, -convex->radius);
}

#endif
