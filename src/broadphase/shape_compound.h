/* A compound is a composite whose pieces are whole convex shapes, its parts. Unlike other composites it can
 * be traced too: see world/query_parts.h. */
#ifndef CAROM_BROADPHASE_SHAPE_COMPOUND_H
#define CAROM_BROADPHASE_SHAPE_COMPOUND_H

#include "broadphase/shape.h"

enum { COMPOUND_PART_LIMIT = 256 };

typedef struct {
    carom_shape *shape; /* convex */
    Vec position;
    Quat rotation;
    uint32_t surface;
} CompoundPart;

/* Keeps a reference to each part's shape. NULL when memory runs out. */
carom_shape *shape_from_parts(const CompoundPart *parts, uint32_t count);

/* A part under a matrix or NULL, in the compound's coordinates. */
Convex compound_part(const carom_shape *shape, uint32_t part, int up, const Matrix *basis);

#endif
