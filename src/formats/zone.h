/* Zones are convex solids swept by a box, kept as planes alone. Clip recovery subtracts sets of them from
 * polygons and from solids. */
#ifndef CAROM_ZONE_H
#define CAROM_ZONE_H

#include "formats/cell.h"
#include "formats/winding.h"

typedef struct {
    const Plane *planes;
    size_t count;
} Zone;

/* All zero is empty. */
typedef struct {
    Planes planes;
    ARRAY(size_t) ends; /* of each zone's planes */
    BoxIndex index;
} Zones;

typedef ARRAY(Winding) Windings;

/* The most polygons to hold at once: they are large. */
enum { WINDING_COUNT_LIMIT = 1 << 17 };

/* Appends the planes of the set of all sums of a point of the solid and a point of the box. */
bool zone_planes(Bsp *bsp, const Polytope *solid, Bounds box, Planes *planes);

/* Whether more than a sliver of the polygon is in the zone. */
bool zone_holds_part(Bsp *bsp, Zone zone, const Winding *winding);

void zones_add(Bsp *bsp, Zones *zones, const Polytope *solid, Bounds box);
void zones_add_cells(Bsp *bsp, Zones *zones, const Cells *cells, uint32_t contents, Bounds box);
Zone zones_at(const Zones *zones, size_t at);
void zones_free(Zones *zones);

/* Moves `at` on to the first zone from there that shares a volume with the solid. False if none does. */
bool zones_find(Bsp *bsp, const Zones *zones, const Polytope *solid, size_t *at);

/* Replaces the polygons by their parts outside all the zones, without slivers. */
void zones_subtract(Bsp *bsp, const Zones *zones, Windings *windings);

#endif
