/* Blocks as strings: one chunk, or the changes between two versions. docs/blocks.md describes both formats.
 */
#ifndef CAROM_BLOCKS_ENCODING_H
#define CAROM_BLOCKS_ENCODING_H

#include "base/wire.h"
#include "blocks/store.h"

/* These fill an empty wire, and give false when memory runs out. If the versions are equal, it stays empty.
 */
bool chunk_encode(const Chunk *chunk, Wire *wire);
bool changes_encode(const TreeNode *before, const TreeNode *after, Wire *wire);

/* These take any bytes. If they give false, the store is as it was. */
bool chunk_decode(BlockStore *store, Cell corner, WireReader reader, carom_error *error);
bool changes_decode(BlockStore *store, WireReader reader, carom_error *error);

#endif
