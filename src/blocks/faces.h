/* The faces of blocks, to draw. Those between cubes are left out, and the rest are merged into rectangles. */
#ifndef CAROM_BLOCKS_FACES_H
#define CAROM_BLOCKS_FACES_H

#include "blocks/blocks.h"

/* A rectangle or a triangle, anticlockwise from outside. */
typedef struct {
    Vec corners[4];
    uint8_t count, kind;
} BlockFace;

typedef ARRAY(BlockFace) BlockFaces;

/* Appends the faces of a chunk's blocks that have contents in the mask. False when memory runs out. */
bool blocks_faces(const Blocks *blocks, const Chunk *chunk, uint32_t mask, BlockFaces *faces);

#endif
