/* Minkowski sums of a convex solid and a box: the space that the solid covers when it is moved to every point
 * of the box. Each is kept as planes alone, without vertices. quake1_clip.c subtracts sets of them from
 * polygons and from solids. */
#ifndef CAROM_BSP_MINKOWSKI_H
#define CAROM_BSP_MINKOWSKI_H

#include "formats/bsp/cell.h"
#include "formats/bsp/winding.h"

typedef struct {
    const Plane *planes;
    size_t count;
} MinkowskiSum;

/* Many Minkowski sums, with a BVH over their bounds. All zero is empty. */
typedef struct {
    Planes planes;
    ARRAY(size_t) ends; /* where each sum's planes end */
    ListBvh bvh;
} MinkowskiSet;

typedef ARRAY(Winding) Windings;

/* The most polygons to hold at once: they are large. */
enum { WINDING_COUNT_LIMIT = 1 << 17 };

/* Appends the planes of the Minkowski sum of the solid and the box. */
bool minkowski_sum_planes(Bsp *bsp, const Polytope *solid, Bounds box, Planes *planes);

/* Whether more than a sliver of the polygon lies in the Minkowski sum. */
bool minkowski_overlaps_polygon(Bsp *bsp, MinkowskiSum swept, const Winding *winding);

/* These add the Minkowski sum of the box with one solid, and with each cell that has some of `contents`. */
void minkowski_set_add(Bsp *bsp, MinkowskiSet *set, const Polytope *solid, Bounds box);
void minkowski_set_add_cells(Bsp *bsp, MinkowskiSet *set, const Cells *cells, uint32_t contents, Bounds box);
MinkowskiSum minkowski_set_at(const MinkowskiSet *set, size_t at);
void minkowski_set_free(MinkowskiSet *set);

/* Advances `at` to the first Minkowski sum at or after it that shares a volume with the solid. False if there
 * is none. */
bool minkowski_set_find(Bsp *bsp, const MinkowskiSet *set, const Polytope *solid, size_t *at);

/* Replaces the polygons by their parts outside every Minkowski sum of the set, and drops slivers. */
void minkowski_set_subtract(Bsp *bsp, const MinkowskiSet *set, Windings *windings);

#endif
