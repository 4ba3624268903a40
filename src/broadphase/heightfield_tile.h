/* Making the tiles of a height field. */
#ifndef CAROM_BROADPHASE_HEIGHTFIELD_TILE_H
#define CAROM_BROADPHASE_HEIGHTFIELD_TILE_H

#include "broadphase/heightfield.h"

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
