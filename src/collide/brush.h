/* A brush is a convex solid given by planes, as level editors make them. Here it is laid out for the SIMD
 * kernels, as its bounding box cut by further planes: first its slanted faces, then its bevels. Bevels are
 * the planes that the Minkowski sum with a box has along the brush's edges. Without them a box would stop
 * short of those edges; a ray needs none.
 *
 * A brush's planes are numbered: 0 to 2 the low sides of the box, 4 to 6 the high sides, and from 8 on
 * those in its blocks. */
#ifndef CAROM_COLLIDE_BRUSH_H
#define CAROM_COLLIDE_BRUSH_H

#include "base/memory.h"
#include "collide/polytope.h"

enum { BRUSH_HIGH_SIDES = 4, BRUSH_BOX_PLANES = 8 };

/* The offset of an unused lane, whose normal is zero: everything is inside it. */
#define PLANE_UNUSED 1e30

/* Four planes, component by component. */
typedef struct {
    double x[4], y[4], z[4], offset[4];
} PlaneBlock;

/* One cache line. The kernels load four doubles from each corner; the fourth of `high`, made of the next
 * three fields, is always a tiny finite number. */
typedef struct {
    Bounds box;
    uint32_t first_block;
    uint16_t face_blocks, blocks;
    uint32_t first_surface;
    uint32_t contents;
} Brush;

typedef struct {
    ARRAY(Brush) list;
    ARRAY(Polytope *) solids; /* for each brush; NULL where it is just its box */
    ARRAY(PlaneBlock) blocks;
    ARRAY(uint32_t) surfaces; /* for each plane of each brush; a bevel has that of the nearest face */
} BrushSet;

PolytopeStatus brushes_add(BrushSet *set, const Plane *planes, const uint32_t *surfaces, size_t count,
                           uint32_t contents);
void brushes_free(BrushSet *set);
size_t brushes_bytes(const BrushSet *set);

/* The surface of the brush's plane that faces most nearly along a direction. */
uint32_t brush_surface_toward(const BrushSet *set, const Brush *brush, Vec direction);

INLINE const PlaneBlock *brush_blocks(const BrushSet *set, const Brush *brush)
{
    return set->blocks.items + brush->first_block;
}

INLINE Plane block_plane(const PlaneBlock *blocks, unsigned index)
{
    const PlaneBlock *block = &blocks[index / 4];
    unsigned lane = index % 4;
    return (Plane){{block->x[lane], block->y[lane], block->z[lane]}, block->offset[lane]};
}

INLINE Vec brush_box_normal(unsigned plane)
{
    static const Vec sides[] = {{-1, 0, 0}, {0, -1, 0}, {0, 0, -1}, {0, 0, 0},
                                {1, 0, 0},  {0, 1, 0},  {0, 0, 1},  {0, 0, 0}};
    return sides[plane];
}

INLINE Vec brush_normal(const PlaneBlock *blocks, unsigned plane)
{
    return plane < BRUSH_BOX_PLANES ? brush_box_normal(plane)
                                    : block_plane(blocks, plane - BRUSH_BOX_PLANES).normal;
}

#endif
