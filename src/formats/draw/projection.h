/* A planar projection, which gives a point of a face its coordinates in a texture or a lightmap. */
#ifndef CAROM_DRAW_PROJECTION_H
#define CAROM_DRAW_PROJECTION_H

#include "formats/map/syntax.h"

typedef struct {
    Vec axes[2];
    double shifts[2];
} Projection;

INLINE double project(const Projection *projection, size_t axis, Vec point)
{
    return vec_dot(projection->axes[axis], point) + projection->shifts[axis];
}

/* For a side of a .map brush. It gives pixels, except for ALIGN_MATRIX, which gives whole textures. */
Projection projection_of_side(const MapAlignment *alignment, Vec normal);

#endif
