/* Zones are convex solids swept by a box, kept as planes alone. Clip recovery subtracts sets of them from
 * polygons and from solids. */
#ifndef CAROM_BSP_MINKOWSKI_H
#define CAROM_BSP_MINKOWSKI_H

#include "formats/bsp/cell.h"
#include "formats/bsp/winding.h"

typedef struct {
    const Plane *planes;
    size_t count;
} MinkowskiSum;

/* All zero is empty. */
typedef struct {
    Planes planes;
    ARRAY(size_t) ends; /* of each zone's planes */
    BoxIndex index;
} MinkowskiSums;

typedef ARRAY(Winding) Windings;

/* The most polygons to hold at once: they are large. */
enum { WINDING_COUNT_LIMIT = 1 << 17 };

/* Appends the planes of the set of all sums of a point of the solid and a point of the box. */
bool minkowski_planes(Bsp *bsp, const Polytope *solid, Bounds box, Planes *planes);

/* Whether more than a sliver of the polygon is in the zone. */
bool minkowski_holds_part(Bsp *bsp, MinkowskiSum sum, const Winding *winding);

void minkowski_sums_add(Bsp *bsp, MinkowskiSums *sums, const Polytope *solid, Bounds box);
void minkowski_sums_add_cells(Bsp *bsp, MinkowskiSums *sums, const Cells *cells, uint32_t contents,
                              Bounds box);
MinkowskiSum minkowski_sums_at(const MinkowskiSums *sums, size_t at);
void minkowski_sums_free(MinkowskiSums *sums);

/* Moves `at` on to the first zone from there that shares a volume with the solid. False if none does. */
bool minkowski_sums_find(Bsp *bsp, const MinkowskiSums *sums, const Polytope *solid, size_t *at);

/* Replaces the polygons by their parts outside all the zones, without slivers. */
void minkowski_sums_subtract(Bsp *bsp, const MinkowskiSums *sums, Windings *windings);

#endif
