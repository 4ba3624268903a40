/* Cuts the inside of a closed mesh into convex cells. */
#ifndef CAROM_MESH_CARVE_H
#define CAROM_MESH_CARVE_H

#include "collide/polytope.h"

enum { CARVE_TRIANGLE_LIMIT = 256, CARVE_PLANE_LIMIT = CARVE_TRIANGLE_LIMIT + 6 };

typedef enum {
    CARVE_DONE,
    CARVE_OPEN, /* the mesh has no clear inside */
    CARVE_INTRICATE,
    CARVE_NO_MEMORY,
    CARVE_STOPPED
} CarveStatus;

/* Gives false to stop. */
typedef bool CellVisitor(void *context, const Plane *planes, size_t count);

/* Each three corners are a triangle. The mesh may have several shells, and they may overlap. The visitor is
 * only called once the whole mesh is known to be sound. */
CarveStatus carve(const Vec *corners, size_t triangle_count, CellVisitor *visit, void *context);

/* The mean of its corners, which lies inside. */
Vec carve_middle(const Polytope *polytope);

#endif
