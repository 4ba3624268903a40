/* The first half of making a convex hull: the quickhull algorithm covers the points with triangles, called
 * facets. It works on a fine integer grid, where the result is exactly convex. hull.c merges the facets. */
#ifndef CAROM_COLLIDE_QUICKHULL_H
#define CAROM_COLLIDE_QUICKHULL_H

#include "base/memory.h"
#include "base/vec.h"

enum { HULL_CORNER_LIMIT = 4096 };

typedef enum { HULL_MADE, HULL_FLAT, HULL_TOO_MANY_CORNERS, HULL_NO_MEMORY } HullStatus;

#define QUICKHULL_NONE UINT32_MAX

/* The share of a cloud's size below which it is flat. That covers the rounding of 32-bit coordinates. */
#define QUICKHULL_FLAT_SHARE 1e-6

typedef struct {
    Vec grid;      /* its place, in whole steps from 0 to 2^30 */
    uint32_t next; /* in the list of points outside a facet */
    uint32_t mark; /* for the use of whichever pass is running */
} QuickhullPoint;

/* Side i runs from corner i to the next, anticlockwise from outside, and has neighbour i across it. */
typedef struct {
    uint32_t corners[3], neighbours[3];
    int64_t normal[3]; /* exact; its length is twice the area */
    uint32_t outside;  /* the first of the points that it has still to cover */
    bool removed;
} Facet;

/* Points keep the numbers that they were given in. */
typedef struct {
    QuickhullPoint *points;
    ARRAY(Facet) facets;
    double step;            /* of the grid, in units */
    double size, thickness; /* of the cloud, in grid steps; the thickness is good to a small factor */
} Quickhull;

/* Call quickhull_free whatever the outcome. */
HullStatus quickhull_run(Quickhull *quickhull, const Vec *points, size_t count);
void quickhull_free(Quickhull *quickhull);

INLINE Vec facet_normal(const Facet *facet)
{
    return vec((double)facet->normal[0], (double)facet->normal[1], (double)facet->normal[2]);
}

#endif
