/* The tiles of a height field, and how they are made. heightfield.h puts them together. */
#ifndef CAROM_BROADPHASE_HEIGHTFIELD_TILE_H
#define CAROM_BROADPHASE_HEIGHTFIELD_TILE_H

#include "broadphase/shape.h"

/* A cell is a byte: its surface number, and a mark if it is a hole. */
enum { CELL_SURFACE = 0x7f, CELL_HOLE = 0x80 };

/* A square of the tree is 2^shift cells wide. The smallest is a block; a tile has two levels of nodes. */
enum { BLOCK_SHIFT = 2, PATCH_SHIFT = 4, TILE_SHIFT = 6, FIELD_UPPER_LEVELS = 4 };
enum { TILE_CELLS = 1 << TILE_SHIFT, FIELD_FAN = 4, FIELD_LANES = FIELD_FAN * FIELD_FAN };

/* The heights of four by four squares, row by row, rounded outward. A square off the field is inside out. */
typedef struct {
    float low[FIELD_LANES], high[FIELD_LANES];
} FieldNode;

/* A tile takes the smallest form that holds all its heights exactly. */
typedef enum { HEIGHTS_LEVELS, HEIGHTS_FLOATS, HEIGHTS_DOUBLES } HeightForm;

/* A 16-bit level stands for the height `offset + step * level`. */
typedef struct {
    double offset, step;
} LevelScale;

/* A tile has its own copy of the samples that it shares with its neighbours, so no cell straddles two. */
typedef struct {
    FieldNode top, patches[FIELD_LANES];
    atomic_uint references;
    HeightForm form;
    uint32_t columns, rows; /* of cells */
    uint8_t common_cell;    /* every cell, if `cells` is NULL */
    const uint8_t *cells;
    double low, high;
    uint64_t hash; /* of its heights and cells, whatever their form */
    double heights[];
} FieldTile;

INLINE double level_height(LevelScale scale, uint16_t level)
{
    return scale.offset + scale.step * level;
}

INLINE double tile_height(const FieldTile *tile, HeightForm form, LevelScale scale, size_t index)
{
    const void *heights = tile->heights;
    return form == HEIGHTS_DOUBLES  ? ((const double *)heights)[index]
           : form == HEIGHTS_FLOATS ? ((const float *)heights)[index]
                                    : level_height(scale, ((const uint16_t *)heights)[index]);
}

/* A tile laid out to be written to. Both arrays run row by row, without gaps. */
typedef struct {
    uint32_t columns, rows; /* of cells */
    double heights[(TILE_CELLS + 1) * (TILE_CELLS + 1)];
    uint8_t cells[TILE_CELLS * TILE_CELLS];
} TileDraft;

void tile_unpack(const FieldTile *tile, LevelScale scale, TileDraft *draft);

/* A tile with one reference, or NULL when memory runs out. */
FieldTile *tile_pack(const TileDraft *draft, LevelScale scale);

void tile_release(FieldTile *tile);

/* Makes every square one that is off the field. */
void field_node_clear(FieldNode *node);

/* Makes the parent's square in this column and row hold all of the child's. */
void field_node_adopt(FieldNode *parent, uint32_t column, uint32_t row, const FieldNode *child);

#endif
