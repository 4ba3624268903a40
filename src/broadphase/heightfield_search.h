/* Finds the triangles of a height field that a swept AABB meets. A move over few cells goes straight to them.
 * Any other descends the tree nearest first, sixteen squares at a time, in floats as a BVH does. In a cell,
 * each triangle's plane culls, so that few but those that are struck reach the narrowphase.
 *
 * All is in the field's own units: x and y count cells, and z is height. */
#ifndef CAROM_BROADPHASE_HEIGHTFIELD_SEARCH_H
#define CAROM_BROADPHASE_HEIGHTFIELD_SEARCH_H

#include "base/simd.h"
#include "broadphase/heightfield.h"

/* It may change the corners. */
typedef void TriangleVisitor(void *context, uint32_t piece, Vec corners[3]);

/* One axis of the slab test. */
typedef struct {
    F8 leading, trailing, inverse;
    bool backward;
} FieldSlab;

typedef struct {
    const Heightfield *field;
    int up;
    const double *limit; /* the visitor may lower it */
    TriangleVisitor *visitor;
    void *context;
    double radius; /* by which the corners of the box are rounded, in the shape's units */

    /* The search sets the rest. */
    Vec from, delta, half;
    double per_length; /* cells in a unit of length */
    FieldSlab x, y, z;
} FieldSearch;

/* Field by field, which leaves the rest unset. */
INLINE void field_search_begin(FieldSearch *search, const Heightfield *field, int up, const double *limit,
                               TriangleVisitor *visitor, void *context)
{
    search->field = field;
    search->up = up;
    search->limit = limit;
    search->visitor = visitor;
    search->context = context;
    search->radius = 0;
}

/* The box is widened by this share of its coordinates, which covers all rounding. */
static const double FIELD_SLACK = 0x1p-20;

/* A move whose box covers at most this many cells needs no tree. */
enum { FIELD_FEW_CELLS = 6 };

/* Whether the box comes near a plane through zero with these slopes, as its middle goes between two points.
 */
INLINE bool field_nears_plane(const FieldSearch *search, Vec from, Vec to, double slope_x, double slope_y)
{
    double first = from.z - slope_x * from.x - slope_y * from.y,
           last = to.z - slope_x * to.x - slope_y * to.y;
    double gap = greater(lesser(first, last), -greater(first, last));
    gap -= search->half.z + fabs(slope_x) * search->half.x + fabs(slope_y) * search->half.y;
    if (gap > 0 || search->radius == 0)
        return gap <= 0;
    double x = fabs(slope_x) * search->per_length, y = fabs(slope_y) * search->per_length;
    return gap + search->radius * (1 + x + y - sqrt(1 + x * x + y * y)) <= 0;
}

INLINE void field_visit_triangle(const FieldSearch *search, uint32_t column, uint32_t row,
                                 CellHeights heights, bool second)
{
    Vec corners[3];
    if (field_cell(search->field, column, row) & CELL_HOLE)
        return;
    field_corners(search->field, column, row, heights, second, search->up, corners);
    search->visitor(search->context, 2 * (row * search->field->columns + column) + second, corners);
}

/* The box is over the cell at most from the time `enter` to the time `leave`. */
INLINE void field_search_cell(const FieldSearch *search, uint32_t column, uint32_t row, double enter,
                              double leave)
{
    CellHeights h = field_cell_heights(search->field, column, row);
    double first = search->from.z + search->delta.z * enter, last = search->from.z + search->delta.z * leave;
    if (lesser(first, last) - search->half.z >
            greater(greater(h.first, h.across), greater(h.along, h.last)) ||
        greater(first, last) + search->half.z < lesser(lesser(h.first, h.across), lesser(h.along, h.last)))
        return;
    Vec start = vec_sub(search->from, vec(column, row, h.first));
    Vec from = vec_along(start, search->delta, enter), to = vec_along(start, search->delta, leave);
    double width = search->half.x + search->half.y; /* across the diagonal */
    if (greater(from.x - from.y, to.x - to.y) >= -width &&
        field_nears_plane(search, from, to, h.across - h.first, h.last - h.across))
        field_visit_triangle(search, column, row, h, false);
    if (lesser(from.x - from.y, to.x - to.y) <= width &&
        field_nears_plane(search, from, to, h.last - h.along, h.along - h.first))
        field_visit_triangle(search, column, row, h, true);
}

INLINE void field_slab_begin(FieldSlab *slab, double from, double delta, double half)
{
    slab->backward = delta < 0;
    double ahead = slab->backward ? -half : half, speed = greater(fabs(delta), 1e-20);
    slab->leading = f8_all((float)(from + ahead));
    slab->trailing = f8_all((float)(from - ahead));
    slab->inverse = f8_all((float)((slab->backward ? 1 : -1) / speed));
}

/* The times between which the box is in each of eight squares. */
typedef struct {
    F8 enter, leave;
} FieldTimes;

INLINE FieldTimes field_slab_clip(const FieldSlab *slab, F8 near, F8 far, FieldTimes times)
{
    return (FieldTimes){f8_max(f8_mul(f8_sub(slab->leading, near), slab->inverse), times.enter),
                        f8_min(f8_mul(f8_sub(slab->trailing, far), slab->inverse), times.leave)};
}

/* The low and the high sides of a node's squares, negated, in widths of a square. */
static const _Alignas(32) float field_column_sides[2][8] = {{0, -1, -2, -3, 0, -1, -2, -3},
                                                            {-1, -2, -3, -4, -1, -2, -3, -4}};
static const _Alignas(32) float field_row_sides[2][2][8] = {
    {{0, 0, 0, 0, -1, -1, -1, -1}, {-1, -1, -1, -1, -2, -2, -2, -2}},
    {{-2, -2, -2, -2, -3, -3, -3, -3}, {-3, -3, -3, -3, -4, -4, -4, -4}}};

INLINE FieldTimes field_grid_clip(const FieldSlab *slab, const float sides[2][8], F8 start, F8 width,
                                  FieldTimes times)
{
    return field_slab_clip(slab, f8_sub(start, f8_mul(width, f8_load(sides[slab->backward]))),
                           f8_sub(start, f8_mul(width, f8_load(sides[!slab->backward]))), times);
}

/* A square of the tree, from its first cell, and the times between which the box may be in it. */
typedef struct {
    uint32_t column, row;
    float enter, leave;
} FieldSquare;

/* The sixteen squares in a square. */
typedef struct {
    _Alignas(32) float enter[FIELD_LANES];
    float leave[FIELD_LANES];
    unsigned met;
} FieldLanes;

/* Without a node, heights do not count. */
INLINE void field_test_lanes(const FieldSearch *search, FieldSquare square, unsigned inner_shift,
                             const FieldNode *node, FieldLanes *lanes)
{
    F8 width = f8_all((float)(1 << inner_shift)), row = f8_all((float)(int)square.row);
    FieldTimes columns = field_grid_clip(&search->x, field_column_sides, f8_all((float)(int)square.column),
                                         width, (FieldTimes){f8_all(square.enter), f8_all(square.leave)});
    lanes->met = 0;
#pragma GCC unroll 2
    for (size_t half = 0; half < 2; half++) {
        FieldTimes times = field_grid_clip(&search->y, field_row_sides[half], row, width, columns);
        if (node)
            times =
                field_slab_clip(&search->z, f8_load((search->z.backward ? node->high : node->low) + 8 * half),
                                f8_load((search->z.backward ? node->low : node->high) + 8 * half), times);
        f8_store(lanes->enter + 8 * half, times.enter);
        f8_store(lanes->leave + 8 * half, times.leave);
        lanes->met |= f8_le_bits(times.enter, times.leave) << 8 * half;
    }
}

/* Takes the square that is entered first. False if none is left that is entered before the limit. */
INLINE bool field_take_nearest(const FieldSearch *search, FieldSquare outer, unsigned inner_shift,
                               FieldLanes *lanes, FieldSquare *square)
{
    if (!lanes->met)
        return false;
    unsigned best = (unsigned)__builtin_ctz(lanes->met);
    for (unsigned rest = lanes->met & (lanes->met - 1); rest; rest &= rest - 1) {
        unsigned lane = (unsigned)__builtin_ctz(rest);
        best = lanes->enter[lane] < lanes->enter[best] ? lane : best;
    }
    lanes->met ^= 1U << best;
    float until = (float)*search->limit;
    *square = (FieldSquare){outer.column + (best % FIELD_FAN << inner_shift),
                            outer.row + (best / FIELD_FAN << inner_shift), lanes->enter[best],
                            lanes->leave[best] < until ? lanes->leave[best] : until};
    return square->enter <= until;
}

static NOINLINE void field_search_block(const FieldSearch *search, FieldSquare block)
{
    FieldLanes lanes;
    field_test_lanes(search, block, 0, NULL, &lanes);
    for (FieldSquare cell; field_take_nearest(search, block, 0, &lanes, &cell);)
        if (cell.column < search->field->columns && cell.row < search->field->rows)
            field_search_cell(search, cell.column, cell.row, cell.enter, cell.leave);
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the tree, which has at most six levels */
static NOINLINE void field_search_node(const FieldSearch *search, FieldSquare square, unsigned shift)
{
    FieldLanes lanes;
    field_test_lanes(search, square, shift - 2, field_node(search->field, shift, square.column, square.row),
                     &lanes);
    for (FieldSquare inner; field_take_nearest(search, square, shift - 2, &lanes, &inner);) {
        if (shift == PATCH_SHIFT)
            field_search_block(search, inner);
        else
            field_search_node(search, inner, shift - 2);
    }
}

/* The first and last cell along one axis. */
typedef struct {
    uint32_t first, last;
} CellRange;

/* Starts from the smallest squares of which four cover the cells, and from the one nearest the start. */
static NOINLINE void field_search_tree(FieldSearch *search, CellRange columns, CellRange rows)
{
    field_slab_begin(&search->x, search->from.x, search->delta.x, search->half.x);
    field_slab_begin(&search->y, search->from.y, search->delta.y, search->half.y);
    field_slab_begin(&search->z, search->from.z, search->delta.z, search->half.z);
    unsigned shift = PATCH_SHIFT;
    while (((columns.last - columns.first) | (rows.last - rows.first)) >> shift)
        shift += 2;
    columns = (CellRange){columns.first >> shift, columns.last >> shift};
    rows = (CellRange){rows.first >> shift, rows.last >> shift};
    for (uint32_t j = 0; j <= rows.last - rows.first; j++) {
        for (uint32_t i = 0; i <= columns.last - columns.first; i++) {
            uint32_t column = search->x.backward ? columns.last - i : columns.first + i;
            uint32_t row = search->y.backward ? rows.last - j : rows.first + j;
            field_search_node(search, (FieldSquare){column << shift, row << shift, 0, (float)*search->limit},
                              shift);
        }
    }
}

/* Visits, once each, at least the triangles that a swept AABB in the shape's coordinates meets. */
INLINE void field_search(FieldSearch *search, const SweptAabb *swept)
{
    const Heightfield *field = search->field;
    search->per_length = 1 / field->spacing;
    D4 to_cells = d4(search->per_length, search->per_length, 1, 0), zero = d4_all(0);
    D4 from = d4_mul(d4_of(field_swap(swept->from, search->up), 0), to_cells);
    D4 delta = d4_mul(d4_of(field_swap(swept->delta, search->up), 0), to_cells);
    D4 half = d4_mul(d4_of(field_swap(swept->half, search->up), 0), to_cells);

    /* The part of a move that lies beyond the field adds no rounding. */
    D4 field_low = d4(0, 0, field->low, 0), field_high = d4(field->columns, field->rows, field->high, 0);
    D4 reach = d4_add(d4_abs(from), half), size = d4_max(d4_abs(field_low), d4_abs(field_high));
    half =
        d4_add(half, d4_mul(d4_add(reach, d4_min(d4_abs(delta), d4_add(reach, size))), d4_all(FIELD_SLACK)));

    D4 low = d4_max(d4_sub(d4_add(from, d4_min(delta, zero)), half), field_low);
    D4 high = d4_min(d4_add(d4_add(from, d4_max(delta, zero)), half), field_high);
    if (d4_bits(d4_gt(low, high)))
        return;
    D4 last_cell = d4_sub(field_high, d4_all(1));
    Vec first = d4_vec(d4_min(low, last_cell)), last = d4_vec(d4_min(high, last_cell));
    CellRange columns = {(uint32_t)first.x, (uint32_t)last.x}, rows = {(uint32_t)first.y, (uint32_t)last.y};
    search->from = d4_vec(from);
    search->delta = d4_vec(delta);
    search->half = d4_vec(half);
    if ((columns.last - columns.first + 1) * (rows.last - rows.first + 1) > FIELD_FEW_CELLS) {
        field_search_tree(search, columns, rows);
        return;
    }
    for (uint32_t row = rows.first; row <= rows.last; row++)
        for (uint32_t column = columns.first; column <= columns.last; column++)
            field_search_cell(search, column, row, 0, *search->limit);
}

#endif
