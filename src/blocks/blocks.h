/* A grid of blocks as a shape. Unlike other shapes it changes, though never during a query. Its `center` and
 * `half` take in all that it could hold, so that no broadphase has to hear of an edit.
 *
 * A piece is one part of one block, or a whole brick or chunk of equal cubes. Its number is made of the
 * chunk's slot, the index of its first cell, and the part. */
#ifndef CAROM_BLOCKS_BLOCKS_H
#define CAROM_BLOCKS_BLOCKS_H

#include "base/vec.h"
#include "blocks/kind.h"
#include "blocks/store.h"

typedef struct {
    double cell;
    int part_bits;
    BlockStore store;
    ShapeOps ops;
    BlockKind kinds[]; /* the first, 0, is empty */
} Blocks;

/* In the number that a trace reports, each index of the cell has this many bits: x the lowest. */
enum { REPORTED_BITS = 10 };

/* Empty blocks whose kinds are yet to be set. NULL when memory runs out. */
Blocks *blocks_create(double cell, unsigned kind_count);
void blocks_free(void *blocks);

/* Takes over the blocks, as shape_create does. */
carom_shape *shape_from_blocks(Blocks *blocks);

/* A copy of a shape of blocks that its later edits leave alone. NULL when memory runs out. */
carom_shape *blocks_freeze(carom_shape *original);

/* NULL for a shape of another type. */
Blocks *shape_blocks(const carom_shape *shape);

/* The shape's `visit_pieces` and `triangulate`. */
void blocks_march(const carom_shape *shape, const PieceQuery *query);
bool blocks_triangulate(const carom_shape *shape, uint32_t mask, int up, Corners *corners);

INLINE uint32_t blocks_piece(const Blocks *blocks, const Chunk *chunk, unsigned index, uint32_t part)
{
    return (chunk->slot * CHUNK_CELLS + index) << blocks->part_bits | part;
}

/* Where a cell's low corner is. */
INLINE Vec blocks_point(const Blocks *blocks, Cell cell)
{
    return vec_scale(vec(cell.at[0] - CELL_BIAS, cell.at[1] - CELL_BIAS, cell.at[2] - CELL_BIAS),
                     blocks->cell);
}

INLINE Bounds blocks_bounds(const Blocks *blocks, CellRange range)
{
    Cell past = {{range.high.at[0] + 1, range.high.at[1] + 1, range.high.at[2] + 1}};
    return (Bounds){blocks_point(blocks, range.low), blocks_point(blocks, past)};
}

#endif
