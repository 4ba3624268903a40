/* Looking up a swept AABB in a model's grid, with SIMD. grid.h describes the grid. */
#ifndef CAROM_BROADPHASE_GRID_LOOKUP_H
#define CAROM_BROADPHASE_GRID_LOOKUP_H

#include "base/memory.h"
#include "base/simd.h"
#include "broadphase/grid.h"

/* A box is widened by this share of its coordinates, which covers the rounding of doubles. */
static const double GRID_SLACK = 0x1p-44;

/* A quick test that turns away moves too long for a column, and every move where there is no grid. */
INLINE bool grid_may_fit(const Grid *grid, D4 lengths)
{
    return d4_bits(d4_gt(d4_load(grid->window), lengths)) == 15;
}

/* Clamps a count of steps or cells to the grid. */
INLINE D4 grid_clamp(D4 count, const double last[4])
{
    return d4_min(d4_max(count, d4_all(0)), d4_load(last));
}

INLINE uint64_t column_lanes(const Column *column, D4 low, D4 high)
{
    uint64_t lanes = 0;
#pragma GCC unroll 4
    for (size_t first = 0; first < COLUMN_LANES; first += BYTE_LANES) {
        Bytes gaps = bytes_zero();
#pragma GCC unroll 3
        for (size_t axis = 0; axis < 3; axis++) {
            Bytes below = bytes_excess(bytes_load(&column->sides[0][axis][first]), bytes_of_lane(high, axis));
            Bytes above = bytes_excess(bytes_of_lane(low, axis), bytes_load(&column->sides[1][axis][first]));
            gaps = bytes_or(gaps, bytes_or(below, above));
        }
        lanes |= (uint64_t)bytes_zero_bits(gaps) << first;
    }
    return lanes;
}

/* The column that lists all that a box can meet on its move, and which of its lanes those are. NULL if the
 * move is too wide. Nothing else can start until this is known, so the sums are ordered for low latency. */
INLINE const Column *grid_column(const Grid *grid, D4 from, D4 delta, D4 half, uint64_t *lanes)
{
    D4 zero = d4_all(0), start = d4_sub(from, d4_load(grid->origin)), scale = d4_load(grid->scale);
    D4 reach = d4_add(half, d4_mul(d4_add(d4_abs(from), d4_abs(delta)), d4_all(GRID_SLACK)));
    D4 low = d4_sub(d4_add(start, d4_min(delta, zero)), reach);
    D4 high = d4_add(d4_add(start, d4_max(delta, zero)), reach);
    int32_t cell[4];
    D4 cells = grid_clamp(d4_mul(low, d4_mul(scale, d4_all(1.0 / CELL_STEPS))), grid->last_cell);
    D4 corner = d4_mul(d4_store_whole(cell, cells), d4_all(CELL_STEPS));
    high = d4_sub(grid_clamp(d4_mul(high, scale), grid->last_step), corner);
    if (d4_bits(d4_ge(high, d4_all(LAST_STEP + 1))))
        return NULL;
    uint32_t index =
        (uint32_t)cell[0] + (uint32_t)cell[1] * grid->strides[0] + (uint32_t)cell[2] * grid->strides[1];
    const Column *column = &grid->columns[index];
    prefetch(column->children, sizeof column->children);
    *lanes = column_lanes(column, d4_sub(grid_clamp(d4_mul(low, scale), grid->last_step), corner), high);
    return column;
}

#endif
