/* A kind of block: what it is, and its shape as convex parts, measured from the low corner of its cell. */
#ifndef CAROM_BLOCKS_KIND_H
#define CAROM_BLOCKS_KIND_H

#include "base/error.h"
#include "broadphase/shape.h"

enum { KIND_LIMIT = 255, PART_LIMIT = 256 };

typedef struct {
    bool is_triangle;
    Bounds bounds;
    union {
        Convex solid;
        Vec corners[3];
    };
} BlockPart;

typedef struct {
    uint32_t contents, surface;
    bool opaque;        /* as a cube, it hides the faces of its neighbours */
    carom_shape *shape; /* which the parts point into; NULL for a cube that fills its cell */
    ARRAY(BlockPart) parts;
    Corners triangles; /* to draw */
} BlockKind;

/* Gives a kind a shape, turned about the middle of its cell by a matrix that only exchanges axes. False if
 * that leaves the cell, has too many parts, or memory runs out. The message reads on from the shape's name.
 */
bool kind_set_shape(BlockKind *kind, carom_shape *shape, const Matrix *turn, double cell, int up,
                    carom_error *error);

void kind_free(BlockKind *kind);

#endif
