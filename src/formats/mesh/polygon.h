/* Cuts a face with any number of corners into triangles. It may be concave, and need not be quite flat. */
#ifndef CAROM_MESH_POLYGON_H
#define CAROM_MESH_POLYGON_H

#include "base/memory.h"
#include "base/vec.h"

typedef struct PolygonCorner PolygonCorner;

/* Scratch space and a budget of work, which the faces of one file share. All zero is ready for use. */
typedef struct {
    ARRAY(uint32_t) triangles; /* of the latest face: three vertex numbers each, wound as the face is */
    ARRAY(PolygonCorner) corners;
    ARRAY(uint32_t) reflex_corners;
    int64_t steps; /* spent, less what the faces have earned */
} Polygons;

/* A face that is flat (it has no area) or tangled (it crosses itself) is still cut. */
typedef enum {
    POLYGON_CUT,
    POLYGON_FLAT,
    POLYGON_TANGLED,
    POLYGON_TOO_HARD,
    POLYGON_NO_MEMORY
} PolygonStatus;

/* Makes `count` - 2 triangles from at least three vertex numbers. A convex face becomes a fan. */
PolygonStatus polygon_cut(Polygons *polygons, const Vec *vertices, const uint32_t *face, uint32_t count);

void polygons_free(Polygons *polygons);

#endif
