/* A short cut past the upper levels of a static BVH, for queries that are narrow across the up axis: a step,
 * a look for the ground, a drop of any length.
 *
 * The ground plan is cut into square cells. The column of a cell lists what meets a window of two cells each
 * way, so one column has all that a query up to a cell wide can meet. The outer windows reach on for ever.
 * Boxes are stored in whole steps, a byte a side, so that a few instructions test them all. */
#ifndef CAROM_BROADPHASE_GRID_H
#define CAROM_BROADPHASE_GRID_H

#include "broadphase/bvh.h"

enum { COLUMN_LANES = 64, CELL_STEPS = 128, LAST_STEP = 2 * CELL_STEPS - 1 };

/* The lanes are a cut through the BVH, highest top first: items, or whole nodes where those are too many. */
typedef struct {
    uint8_t sides[2][3][COLUMN_LANES]; /* low or high, axis, lane; from the cell's low corner */
    uint32_t children[COLUMN_LANES], contents[COLUMN_LANES];
} Column;

/* The arrays of four are x, y, z and a spare lane. All zero is no grid. */
typedef struct {
    double origin[4], scale[4]; /* a coordinate's step is `(coordinate - origin) * scale`, cut off */
    double last_step[4], last_cell[4];
    double window[4];    /* its width; endless where there is only one, and in the last lane */
    uint32_t strides[2]; /* from one column to the next along y and along z */
    uint32_t count;
    Column *columns;
} Grid;

enum { UP_UNKNOWN = -1 };

/* If `up` is unknown, it is y or z, whichever the items spread less along. A BVH of very few or very many
 * items gets no grid. The BVH counts from `origin`, and the grid from zero. False when memory runs out. */
bool grid_build(Grid *grid, const Bvh *bvh, Vec origin, int up);
void grid_free(Grid *grid);

#endif
