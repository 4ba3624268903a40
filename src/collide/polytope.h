/* A convex solid with its corners, faces and edges, in one allocation. */
#ifndef CAROM_COLLIDE_POLYTOPE_H
#define CAROM_COLLIDE_POLYTOPE_H

#include "base/vec.h"

enum { POLYTOPE_PLANE_LIMIT = 1024 };

/* Seen from outside, `from` to `to` runs anticlockwise around the face `left`; `right` lies across. */
typedef struct {
    uint16_t from, to, left, right;
} Edge;

typedef struct HullTree HullTree;

typedef struct {
    uint32_t vertex_count, face_count, edge_count;
    const Vec *vertices;
    const Plane *faces;
    const Edge *edges;
    const uint16_t *sources; /* for each face, which of the given planes it is */
    const HullTree *tree;    /* only a hull of many corners has one */
} Polytope;

typedef enum { POLYTOPE_MADE, POLYTOPE_EMPTY, POLYTOPE_OPEN, POLYTOPE_NO_MEMORY } PolytopeStatus;

/* The solid inside all the planes, at most POLYTOPE_PLANE_LIMIT of them. Planes that repeat another, or
 * that only touch the solid, get no face. A flat solid is empty. Free the result with memory_free. */
PolytopeStatus polytope_from_planes(const Plane *planes, size_t count, Polytope **result);

Bounds polytope_bounds(const Polytope *polytope);

/* The cube from -1 to 1. Its faces are -x, -y, -z, +x, +y, +z. */
extern const Polytope polytope_cube;

#endif
