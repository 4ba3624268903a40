/* A cell is a convex piece of space with contents, such as a leaf of a BSP tree. The brushes of a Quake 1 map
 * are made from cells. A function that gives a solid gives NULL if the solid would be empty or the load has
 * failed. One that takes over a solid frees it or passes it on. */
#ifndef CAROM_BSP_CELL_H
#define CAROM_BSP_CELL_H

#include "base/memory.h"
#include "formats/bsp/list_bvh.h"
#include "collide/polytope.h"

typedef ARRAY(Plane) Planes;

typedef struct {
    Polytope *solid; /* NULL once it is merged into another */
    uint32_t contents;
} Cell;

/* All zero is empty. */
typedef struct {
    ARRAY(Cell) list;
    ListBvh bvh;
} Cells;

/* The least and the greatest signed distance from a plane. */
typedef struct {
    double least, most;
} CellExtent;

INLINE Plane plane_reversed(Plane plane)
{
    return (Plane){vec_negate(plane.normal), 0 - plane.offset};
}

INLINE Plane plane_moved(Plane plane, double outward)
{
    return (Plane){plane.normal, plane.offset + outward};
}

/* The Minkowski sum of two boxes. */
INLINE Bounds bounds_sum(Bounds a, Bounds b)
{
    return (Bounds){vec_add(a.low, b.low), vec_add(a.high, b.high)};
}

/* Whether they are one plane of the file, facing the same way. */
bool planes_coincide(Plane a, Plane b);

void planes_of_box(Bounds box, Plane planes[6]);

CellExtent points_extent(const Vec *points, size_t count, Plane plane);

INLINE CellExtent cell_extent(const Polytope *solid, Plane plane)
{
    return points_extent(solid->vertices, solid->vertex_count, plane);
}

/* The cell as a brush for the map builder. Its sides have no surface names yet. */
INLINE BuilderBrush cell_brush(Cell cell)
{
    return (BuilderBrush){cell.solid->faces, .count = cell.solid->face_count, cell.contents, .derived = true};
}

Polytope *cell_from_planes(Bsp *bsp, const Plane *planes, size_t count);

/* The part of the solid behind all the planes. */
Polytope *cell_within(Bsp *bsp, const Polytope *solid, const Plane *planes, size_t count);

/* Takes over the solid, and gives its parts in front of the plane and behind it. */
void cell_split(Bsp *bsp, Polytope *solid, Plane plane, Polytope **front, Polytope **back);

/* Takes over the solid. NULL adds nothing. */
void cells_add(Bsp *bsp, Cells *cells, Polytope *solid, uint32_t contents);
void cells_free(Cells *cells);

/* Trims the cells to the box. One that lies wholly beyond a side is moved in until it is flush with it. */
void cells_confine(Bsp *bsp, Cells *cells, Bounds box);

/* Gives a solid that may take the place of two, or NULL. */
typedef Polytope *CellJoin(Bsp *bsp, const Polytope *a, const Polytope *b, void *context);

/* Joins solids that share a face and together are convex. It needs no context. */
CellJoin cell_union;

/* A convex solid that holds both, in place of their exact convex hull. It is bounded by each face of either
 * that has the other solid behind it too, and by the box around both. */
Polytope *cell_envelope(Bsp *bsp, const Polytope *a, const Polytope *b);

/* Greedily joins neighbours of equal contents, for as long as `join` allows. */
void cells_merge(Bsp *bsp, Cells *cells, CellJoin *join, void *context);

#endif
