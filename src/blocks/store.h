/* A store is the present version of a grid's tree, and the edits that are made to it.
 *
 * A piece's number has 32 bits, too few for a cell's three indices. So each chunk has a slot, a small number
 * by which it is found at once. Slots depend on the order of edits, and no result may depend on them. */
#ifndef CAROM_BLOCKS_STORE_H
#define CAROM_BLOCKS_STORE_H

#include "base/error.h"
#include "blocks/tree.h"

/* With the two limits set and the rest zero, it is empty. */
typedef struct {
    size_t chunk_limit;
    unsigned kind_limit; /* the highest kind */
    TreeNode *root;
    size_t chunk_count;
    ARRAY(const Chunk *) slots; /* never shrinks, so that it has room for every former version */
    size_t next_slot;

    /* The lowest node that has all chunks under it, where a search can start. */
    const TreeNode *top;
    Cell top_corner;
    int top_shift;
} BlockStore;

void block_store_free(BlockStore *store);

/* Fills a store with another's present version, whose chunks they then share. False when memory runs out. */
bool block_store_copy(BlockStore *copy, const BlockStore *store);

uint8_t block_store_get(const BlockStore *store, Cell cell);

/* The edits give false, and change nothing, if memory runs out or there would be too many chunks. */
bool block_store_set(BlockStore *store, Cell cell, uint8_t kind, carom_error *error);
bool block_store_fill(BlockStore *store, CellRange range, uint8_t kind, carom_error *error);
bool block_store_write(BlockStore *store, Cell corner, const ChunkCells *cells, carom_error *error);

/* Goes to a root that this store has had before, or NULL. It needs no memory. */
void block_store_revert(BlockStore *store, TreeNode *root);

#endif
