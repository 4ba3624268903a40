/* A height field is a grid of samples, with two triangles in each cell between them. It is cut into tiles,
 * which never change and are shared by counting references, so an edited copy holds only the tiles that
 * differ. A tree of the lowest and highest heights, sixteen squares to a node, culls.
 *
 * Cell (column, row) has the pieces 2 * (row * columns + column) and the next. Its diagonal runs from its
 * first sample to its last; the first triangle is the one on the side of the next column. */
#ifndef CAROM_BROADPHASE_HEIGHTFIELD_H
#define CAROM_BROADPHASE_HEIGHTFIELD_H

#include "broadphase/heightfield_tile.h"

/* In samples. */
enum { FIELD_SIDE_LIMIT = 16385, FIELD_SAMPLE_LIMIT = 8193 * 8193 };

typedef struct Heightfield {
    uint32_t columns, rows; /* of cells: one less than of samples */
    uint32_t tile_columns, tile_rows;
    double spacing, low, high;
    LevelScale scale;
    uint64_t hash;
    FieldTile **tiles;
    unsigned root_shift;
    FieldNode *upper; /* the levels above the tiles, lowest first */
    uint32_t level_start[FIELD_UPPER_LEVELS];
} Heightfield;

/* A rectangle of samples or of cells. One without columns or rows is empty. */
typedef struct {
    uint32_t column, row, columns, rows;
} FieldRegion;

/* Gives `count` heights of a region, from this index on, counted row by row. False if one is unusable. */
typedef bool HeightReader(void *context, size_t index, size_t count, double *heights);

/* What an edit writes. The regions must lie within the field. */
typedef struct {
    FieldRegion samples;
    HeightReader *read;
    void *context;
    FieldRegion cells;
    uint8_t kept_bits;    /* of each cell's former byte */
    const uint8_t *bytes; /* the other bits of each cell, row by row; if NULL, all get `common_byte` */
    uint8_t common_byte;
} FieldEdit;

/* A new field as wide as the edit's samples, which start at zero. NULL if memory runs out or the reader
 * fails. */
carom_shape *heightfield_create(const FieldEdit *edit, double spacing, LevelScale scale);

/* A copy with the edit made. It fails in the same ways. */
carom_shape *heightfield_edit(const Heightfield *base, const FieldEdit *edit);

/* The least regions that hold all that differs in one tile of two fields of the same size. */
void heightfield_compare(const Heightfield *field, const Heightfield *other, size_t tile,
                         FieldRegion *samples, FieldRegion *cells);

void heightfield_free(void *data);

/* Takes over the field. */
carom_shape *shape_from_heightfield(Heightfield *field);

INLINE const FieldTile *field_tile(const Heightfield *field, uint32_t column, uint32_t row)
{
    return field->tiles[(row >> TILE_SHIFT) * field->tile_columns + (column >> TILE_SHIFT)];
}

/* The heights at a cell's corners: its first, the next along its row, the next along its column, its last. */
typedef struct {
    double first, across, along, last;
} CellHeights;

INLINE CellHeights tile_cell_heights(const FieldTile *tile, HeightForm form, LevelScale scale, size_t index)
{
    size_t next_row = index + tile->columns + 1;
    return (CellHeights){tile_height(tile, form, scale, index), tile_height(tile, form, scale, index + 1),
                         tile_height(tile, form, scale, next_row),
                         tile_height(tile, form, scale, next_row + 1)};
}

INLINE CellHeights field_cell_heights(const Heightfield *field, uint32_t column, uint32_t row)
{
    const FieldTile *tile = field_tile(field, column, row);
    size_t index = row % TILE_CELLS * (tile->columns + 1) + column % TILE_CELLS;
    if (tile->form == HEIGHTS_DOUBLES)
        return tile_cell_heights(tile, HEIGHTS_DOUBLES, field->scale, index);
    if (tile->form == HEIGHTS_FLOATS)
        return tile_cell_heights(tile, HEIGHTS_FLOATS, field->scale, index);
    return tile_cell_heights(tile, HEIGHTS_LEVELS, field->scale, index);
}

INLINE uint8_t field_cell(const Heightfield *field, uint32_t column, uint32_t row)
{
    const FieldTile *tile = field_tile(field, column, row);
    return tile->cells ? tile->cells[row % TILE_CELLS * tile->columns + column % TILE_CELLS]
                       : tile->common_cell;
}

/* The height of any sample, those of the far edges too. */
double field_height(const Heightfield *field, uint32_t column, uint32_t row);

/* How many squares of 2^shift cells it takes to cover so many cells. */
INLINE uint32_t field_squares(uint32_t cells, unsigned shift)
{
    return ((cells - 1) >> shift) + 1;
}

/* The node of the square of 2^shift cells that holds a cell. A block has none. */
INLINE const FieldNode *field_node(const Heightfield *field, unsigned shift, uint32_t column, uint32_t row)
{
    if (shift == PATCH_SHIFT)
        return &field_tile(field, column, row)
                    ->patches[(row >> shift) % FIELD_FAN * FIELD_FAN + (column >> shift) % FIELD_FAN];
    if (shift == TILE_SHIFT)
        return &field_tile(field, column, row)->top;
    return &field->upper[field->level_start[(shift - TILE_SHIFT) / 2 - 1] +
                         (row >> shift) * field_squares(field->columns, shift) + (column >> shift)];
}

/* Between a field's own axes, in which z is up, and the world's. It is its own inverse. */
INLINE Vec field_swap(Vec point, int up)
{
    return up == 2 ? point : vec(point.x, point.z, point.y);
}

/* A cell's first or second triangle, anticlockwise from above. */
INLINE void field_corners(const Heightfield *field, uint32_t column, uint32_t row, CellHeights heights,
                          bool second, int up, Vec corners[3])
{
    double left = column * field->spacing, right = (column + 1) * field->spacing;
    double near = row * field->spacing, far = (row + 1) * field->spacing;
    size_t side = second == (up == 2) ? 2 : 1;
    corners[0] = field_swap(vec(left, near, heights.first), up);
    corners[side] = field_swap(second ? vec(left, far, heights.along) : vec(right, near, heights.across), up);
    corners[3 - side] = field_swap(vec(right, far, heights.last), up);
}

#endif
