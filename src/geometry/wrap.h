/* The first half of making a hull: triangles that wrap the points, exactly convex on a fine grid. */
#ifndef CAROM_WRAP_H
#define CAROM_WRAP_H

#include "base/memory.h"
#include "geometry/hull.h"

#define WRAP_NONE UINT32_MAX

/* The share of a cloud's size below which it is flat. That covers the rounding of 32-bit coordinates. */
#define WRAP_FLAT_SHARE 1e-6

typedef struct {
    Vec grid;      /* its place, in whole steps from 0 to 2^30 */
    uint32_t next; /* in the list of points outside a facet */
    uint32_t mark; /* for the use of whichever pass is running */
} WrapPoint;

/* Side i runs from corner i to the next, anticlockwise from outside, and has neighbour i across it. */
typedef struct {
    uint32_t corners[3], neighbours[3];
    int64_t normal[3]; /* exact; its length is twice the area */
    uint32_t outside;  /* the first of the points that it has still to cover */
    bool removed;
} Facet;

/* Points keep the numbers that they were given in. */
typedef struct {
    WrapPoint *points;
    ARRAY(Facet) facets;
    double step;            /* of the grid, in units */
    double size, thickness; /* of the cloud, in grid steps; the thickness is good to a small factor */
} Wrap;

/* Call wrap_free whatever the outcome. */
HullStatus wrap_points(Wrap *wrap, const Vec *points, size_t count);
void wrap_free(Wrap *wrap);

INLINE Vec facet_normal(const Facet *facet)
{
    return vec((double)facet->normal[0], (double)facet->normal[1], (double)facet->normal[2]);
}

#endif
