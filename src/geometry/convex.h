/* Any convex solid as the exact, scalar kernels see it: a polytope under a matrix, moved, then thickened by a
 * radius. A sphere is a thick point, a capsule a thick segment, and a triangle a polytope without volume. */
#ifndef CAROM_CONVEX_H
#define CAROM_CONVEX_H

#include "geometry/brush.h"

typedef struct {
    const Polytope *core;
    Vec origin;
    double radius;
    bool plain;     /* both matrices are the identity, and need not be set */
    Matrix basis;   /* may be singular: a box can be flat */
    Matrix normals; /* carries face normals, up to their length */
} Convex;

/* Room for a triangle's polytope. Faces 0 and 1 are its front and back; the others stand on its edges. */
typedef struct {
    Polytope polytope;
    Vec vertices[3];
    Plane faces[5];
} TriangleSolid;

Convex convex_of(const Polytope *core);
Convex convex_box(Vec center, Vec half);

/* The points within `radius` of the segment from `-reach` to `reach`. */
Convex convex_round(Vec reach, double radius);

/* The result points into `room`. */
Convex convex_triangle(TriangleSolid *room, const Vec corners[3]);

Convex brush_convex(const BrushSet *set, size_t brush);

void convex_transform(Convex *convex, const Matrix *basis, const Matrix *normals);
Bounds convex_bounds(const Convex *convex);

/* A point of the core that lies farthest along a direction. */
Vec convex_support(const Convex *convex, Vec direction);

/* Like that, but the middle of the edge or face where a whole one lies farthest, if it is a box or capsule. */
Vec convex_middle_support(const Convex *convex, Vec direction);

/* How far the solid, radius included, reaches along a unit direction. */
INLINE double convex_reach(const Convex *convex, Vec direction)
{
    return vec_dot(convex_support(convex, direction), direction) + convex->radius;
}

INLINE Vec convex_vertex(const Convex *convex, uint32_t index)
{
    Vec vertex = convex->core->vertices[index];
    return vec_add(convex->plain ? vertex : matrix_apply(&convex->basis, vertex), convex->origin);
}

INLINE Plane convex_face(const Convex *convex, uint32_t index)
{
    Plane face = convex->core->faces[index];
    if (!convex->plain) {
        Vec point = matrix_apply(&convex->basis, vec_scale(face.normal, face.offset));
        face.normal = vec_unit(matrix_apply(&convex->normals, face.normal));
        face.offset = vec_dot(face.normal, point);
    }
    face.offset += vec_dot(face.normal, convex->origin);
    return face;
}

#endif
