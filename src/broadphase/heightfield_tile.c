#include "broadphase/heightfield_tile.h"

#include "base/hash.h"

static const size_t form_sizes[] = {sizeof(uint16_t), sizeof(float), sizeof(double)};

static size_t sample_count(const TileDraft *draft)
{
    return (size_t)(draft->columns + 1) * (draft->rows + 1);
}

static size_t cell_count(const TileDraft *draft)
{
    return (size_t)draft->columns * draft->rows;
}

void tile_unpack(const FieldTile *tile, LevelScale scale, TileDraft *draft)
{
    draft->columns = tile->columns;
    draft->rows = tile->rows;
    for (size_t i = 0; i < sample_count(draft); i++)
        draft->heights[i] = tile_height(tile, tile->form, scale, i);
    if (tile->cells)
        memcpy(draft->cells, tile->cells, cell_count(draft));
    else
        memset(draft->cells, tile->common_cell, cell_count(draft));
}

/* False if a height is not that of any level. */
static bool find_levels(const TileDraft *draft, LevelScale scale, uint16_t *levels)
{
    double per_height = fabs(scale.step) > 1e-100 ? 1 / scale.step : 0;
    for (size_t i = 0; i < sample_count(draft); i++) {
        levels[i] = (uint16_t)clamp((draft->heights[i] - scale.offset) * per_height + 0.5, 0, UINT16_MAX);
        if (level_height(scale, levels[i]) != draft->heights[i])
            return false;
    }
    return true;
}

static bool fits_floats(const TileDraft *draft)
{
    for (size_t i = 0; i < sample_count(draft); i++)
        if ((float)draft->heights[i] != draft->heights[i])
            return false;
    return true;
}

void field_node_clear(FieldNode *node)
{
    for (int lane = 0; lane < FIELD_LANES; lane++) {
        node->low[lane] = INFINITY;
        node->high[lane] = -INFINITY;
    }
}

static size_t lane_of(uint32_t column, uint32_t row)
{
    return row % FIELD_FAN * FIELD_FAN + column % FIELD_FAN;
}

void field_node_adopt(FieldNode *parent, uint32_t column, uint32_t row, const FieldNode *child)
{
    float low = INFINITY, high = -INFINITY;
    for (int lane = 0; lane < FIELD_LANES; lane++) {
        low = child->low[lane] < low ? child->low[lane] : low;
        high = child->high[lane] > high ? child->high[lane] : high;
    }
    parent->low[lane_of(column, row)] = low;
    parent->high[lane_of(column, row)] = high;
}

/* The block that starts at this cell. */
static void measure_block(FieldTile *tile, const TileDraft *draft, uint32_t column, uint32_t row)
{
    double low = INFINITY, high = -INFINITY;
    for (size_t j = row; j <= row + FIELD_FAN && j <= draft->rows; j++) {
        const double *heights = draft->heights + j * (draft->columns + 1);
        for (size_t i = column; i <= column + FIELD_FAN && i <= draft->columns; i++) {
            low = lesser(low, heights[i]);
            high = greater(high, heights[i]);
        }
    }
    tile->low = lesser(tile->low, low);
    tile->high = greater(tile->high, high);
    FloatBox box = float_box((Bounds){vec_all(low), vec_all(high)});
    FieldNode *patch = &tile->patches[lane_of(column >> PATCH_SHIFT, row >> PATCH_SHIFT)];
    patch->low[lane_of(column >> BLOCK_SHIFT, row >> BLOCK_SHIFT)] = box.low[0];
    patch->high[lane_of(column >> BLOCK_SHIFT, row >> BLOCK_SHIFT)] = box.high[0];
}

static void measure(FieldTile *tile, const TileDraft *draft)
{
    tile->low = INFINITY;
    tile->high = -INFINITY;
    for (int lane = 0; lane < FIELD_LANES; lane++)
        field_node_clear(&tile->patches[lane]);
    for (uint32_t row = 0; row < draft->rows; row += FIELD_FAN)
        for (uint32_t column = 0; column < draft->columns; column += FIELD_FAN)
            measure_block(tile, draft, column, row);
    for (uint32_t lane = 0; lane < FIELD_LANES; lane++)
        field_node_adopt(&tile->top, lane % FIELD_FAN, lane / FIELD_FAN, &tile->patches[lane]);
}

/* Snapshots name a field by a hash of these, so it may not change. */
static uint64_t hash_of(const TileDraft *draft)
{
    uint64_t hash = hash_begin(sample_count(draft));
    for (size_t i = 0; i < sample_count(draft); i++)
        hash = hash_number(hash, draft->heights[i]);
    return hash_string(hash, (const char *)draft->cells, cell_count(draft));
}

static void store_heights(FieldTile *tile, const TileDraft *draft, const uint16_t *levels)
{
    void *heights = tile->heights;
    if (tile->form == HEIGHTS_FLOATS) {
        for (size_t i = 0; i < sample_count(draft); i++)
            ((float *)heights)[i] = (float)draft->heights[i];
    } else {
        memcpy(heights, tile->form == HEIGHTS_LEVELS ? (const void *)levels : draft->heights,
               sample_count(draft) * form_sizes[tile->form]);
    }
}

FieldTile *tile_pack(const TileDraft *draft, LevelScale scale)
{
    uint16_t levels[COUNT_OF(draft->heights)];
    HeightForm form = find_levels(draft, scale, levels) ? HEIGHTS_LEVELS
                      : fits_floats(draft)              ? HEIGHTS_FLOATS
                                                        : HEIGHTS_DOUBLES;
    bool is_uniform = memcmp(draft->cells, draft->cells + 1, cell_count(draft) - 1) == 0;
    size_t height_bytes = sample_count(draft) * form_sizes[form];
    FieldTile *tile = memory_aligned(1, sizeof *tile + height_bytes + (is_uniform ? 0 : cell_count(draft)));
    if (!tile)
        return NULL;
    atomic_init(&tile->references, 1);
    tile->form = form;
    tile->columns = draft->columns;
    tile->rows = draft->rows;
    tile->common_cell = draft->cells[0];
    tile->cells =
        is_uniform ? NULL : memcpy((uint8_t *)tile->heights + height_bytes, draft->cells, cell_count(draft));
    tile->hash = hash_of(draft);
    store_heights(tile, draft, levels);
    measure(tile, draft);
    return tile;
}

void tile_release(FieldTile *tile)
{
    if (tile && atomic_fetch_sub(&tile->references, 1) == 1)
        memory_free(tile);
}
