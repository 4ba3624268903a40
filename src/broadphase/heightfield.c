/* Making, editing and comparing height fields. */
#include "broadphase/heightfield.h"

#include "base/hash.h"

static uint32_t least(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

static uint32_t most(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

static size_t tile_count(const Heightfield *field)
{
    return (size_t)field->tile_columns * field->tile_rows;
}

static FieldRegion tile_cells(const Heightfield *field, size_t tile)
{
    uint32_t column = (uint32_t)(tile % field->tile_columns) * TILE_CELLS;
    uint32_t row = (uint32_t)(tile / field->tile_columns) * TILE_CELLS;
    return (FieldRegion){column, row, least(field->columns - column, TILE_CELLS),
                         least(field->rows - row, TILE_CELLS)};
}

static FieldRegion samples_around(FieldRegion cells)
{
    return (FieldRegion){cells.column, cells.row, cells.columns + 1, cells.rows + 1};
}

/* All zero if they have nothing in common. */
static FieldRegion overlap(FieldRegion a, FieldRegion b)
{
    uint32_t column = most(a.column, b.column), right = least(a.column + a.columns, b.column + b.columns);
    uint32_t row = most(a.row, b.row), far = least(a.row + a.rows, b.row + b.rows);
    return column < right && row < far ? (FieldRegion){column, row, right - column, far - row}
                                       : (FieldRegion){0};
}

static size_t index_in(FieldRegion region, uint32_t column, uint32_t row)
{
    return (size_t)(row - region.row) * region.columns + (column - region.column);
}

static bool write_heights(TileDraft *draft, FieldRegion own, const FieldEdit *edit)
{
    FieldRegion part = overlap(own, edit->samples);
    for (uint32_t row = part.row; row < part.row + part.rows; row++)
        if (!edit->read(edit->context, index_in(edit->samples, part.column, row), part.columns,
                        draft->heights + index_in(own, part.column, row)))
            return false;
    return true;
}

static void write_cells(TileDraft *draft, FieldRegion own, const FieldEdit *edit)
{
    FieldRegion part = overlap(own, edit->cells);
    for (uint32_t row = part.row; row < part.row + part.rows; row++) {
        uint8_t *cells = draft->cells + index_in(own, part.column, row);
        const uint8_t *bytes = edit->bytes ? edit->bytes + index_in(edit->cells, part.column, row) : NULL;
        for (uint32_t i = 0; i < part.columns; i++)
            cells[i] = (cells[i] & edit->kept_bits) | (bytes ? bytes[i] : edit->common_byte);
    }
}

/* `former` is NULL for a new field. */
static FieldTile *edit_tile(const Heightfield *field, size_t tile, FieldTile *former, const FieldEdit *edit,
                            TileDraft *draft)
{
    FieldRegion cells = tile_cells(field, tile), samples = samples_around(cells);
    if (!former) {
        draft->columns = cells.columns;
        draft->rows = cells.rows;
        memset(draft->cells, 0, sizeof draft->cells);
    } else if (overlap(samples, edit->samples).rows || overlap(cells, edit->cells).rows) {
        tile_unpack(former, field->scale, draft);
    } else {
        atomic_fetch_add(&former->references, 1);
        return former;
    }
    write_cells(draft, cells, edit);
    return write_heights(draft, samples, edit) ? tile_pack(draft, field->scale) : NULL;
}

static void build_level(Heightfield *field, unsigned shift, FieldNode *level)
{
    unsigned below = shift - 2;
    uint32_t width = field_squares(field->columns, shift);
    for (uint32_t row = 0; row < field_squares(field->rows, below); row++)
        for (uint32_t column = 0; column < field_squares(field->columns, below); column++)
            field_node_adopt(&level[row / FIELD_FAN * width + column / FIELD_FAN], column, row,
                             field_node(field, below, column << below, row << below));
}

static bool build_tree(Heightfield *field)
{
    uint32_t count = 0, levels = 0;
    field->root_shift = TILE_SHIFT;
    while (field_squares(most(field->columns, field->rows), field->root_shift) > 1) {
        field->root_shift += 2;
        field->level_start[levels++] = count;
        count +=
            field_squares(field->columns, field->root_shift) * field_squares(field->rows, field->root_shift);
    }
    field->upper = memory_aligned(count, sizeof *field->upper);
    if (!field->upper)
        return false;
    for (uint32_t i = 0; i < count; i++)
        field_node_clear(&field->upper[i]);
    for (uint32_t level = 0; level < levels; level++)
        build_level(field, TILE_SHIFT + 2 * (level + 1), field->upper + field->level_start[level]);
    return true;
}

static void summarize(Heightfield *field)
{
    field->low = INFINITY;
    field->high = -INFINITY;
    field->hash = hash_number(hash_word(hash_begin(field->columns), field->rows), field->spacing);
    for (size_t i = 0; i < tile_count(field); i++) {
        field->low = lesser(field->low, field->tiles[i]->low);
        field->high = greater(field->high, field->tiles[i]->high);
        field->hash = hash_word(field->hash, field->tiles[i]->hash);
    }
}

static bool fill_tiles(Heightfield *field, FieldTile *const *former, const FieldEdit *edit)
{
    field->tiles = (FieldTile **)memory_zeroed(tile_count(field), sizeof(FieldTile *));
    TileDraft *draft = memory_allocate(1, sizeof *draft);
    bool filled = field->tiles && draft;
    for (size_t i = 0; filled && i < tile_count(field); i++) {
        field->tiles[i] = edit_tile(field, i, former ? former[i] : NULL, edit, draft);
        filled = field->tiles[i] != NULL;
    }
    memory_free(draft);
    return filled;
}

carom_shape *heightfield_edit(const Heightfield *base, const FieldEdit *edit)
{
    Heightfield *field = memory_allocate(1, sizeof *field);
    if (!field)
        return NULL;
    *field = *base;
    field->upper = NULL;
    if (!fill_tiles(field, base->tiles, edit) || !build_tree(field)) {
        heightfield_free(field);
        return NULL;
    }
    summarize(field);
    return shape_from_heightfield(field);
}

carom_shape *heightfield_create(const FieldEdit *edit, double spacing, LevelScale scale)
{
    Heightfield empty = {.columns = edit->samples.columns - 1,
                         .rows = edit->samples.rows - 1,
                         .spacing = spacing,
                         .scale = scale};
    empty.tile_columns = field_squares(empty.columns, TILE_SHIFT);
    empty.tile_rows = field_squares(empty.rows, TILE_SHIFT);
    return heightfield_edit(&empty, edit);
}

void heightfield_free(void *data)
{
    Heightfield *field = data;
    for (size_t i = 0; field->tiles && i < tile_count(field); i++)
        tile_release(field->tiles[i]);
    memory_free((void *)field->tiles);
    memory_free(field->upper);
    memory_free(field);
}

double field_height(const Heightfield *field, uint32_t column, uint32_t row)
{
    CellHeights heights =
        field_cell_heights(field, least(column, field->columns - 1), least(row, field->rows - 1));
    if (row == field->rows)
        return column == field->columns ? heights.last : heights.along;
    return column == field->columns ? heights.across : heights.first;
}

/* Places must come row by row. */
static void extend(FieldRegion *region, uint32_t column, uint32_t row)
{
    if (!region->rows)
        *region = (FieldRegion){column, row, 1, 1};
    uint32_t right = most(region->column + region->columns, column + 1);
    region->column = least(region->column, column);
    region->columns = right - region->column;
    region->rows = row + 1 - region->row;
}

void heightfield_compare(const Heightfield *field, const Heightfield *other, size_t tile,
                         FieldRegion *samples, FieldRegion *cells)
{
    *samples = *cells = (FieldRegion){0};
    if (field->tiles[tile]->hash == other->tiles[tile]->hash)
        return;
    FieldRegion own = tile_cells(field, tile);
    uint32_t right = own.column + own.columns, far = own.row + own.rows;
    for (uint32_t row = own.row; row <= far; row++) {
        for (uint32_t column = own.column; column <= right; column++) {
            if (field_height(field, column, row) != field_height(other, column, row))
                extend(samples, column, row);
            if (column < right && row < far &&
                field_cell(field, column, row) != field_cell(other, column, row))
                extend(cells, column, row);
        }
    }
}
