/* The chunks of a grid are the leaves of a tree of fixed depth, with 64 lanes to a node. It is persistent:
 * holding a root keeps that version whole, since an edit copies what is shared along its path. So a version
 * costs nothing to take, and two versions are compared in proportion to what differs. A NULL root is an empty
 * tree. */
#ifndef CAROM_BLOCKS_TREE_H
#define CAROM_BLOCKS_TREE_H

#include "blocks/chunk.h"

enum { ROOT_SHIFT = 22, TREE_DEPTH = (ROOT_SHIFT - CHUNK_SHIFT) / 2 + 1 };

/* At CHUNK_SHIFT the children are chunks. No node is empty. */
typedef struct {
    Branch branch;
    Branch *children[LANES];
} TreeNode;

TreeNode *tree_retain(TreeNode *root);
void tree_release(TreeNode *root);

/* The chunk that holds a cell, or NULL. */
const Chunk *tree_find(const TreeNode *root, Cell cell);

/* The same, to be changed in place. NULL if another version shares it. */
Chunk *tree_open(TreeNode *root, Cell cell);

/* Takes over the chunk, or with NULL removes one. When memory runs out it gives false, and does neither. */
bool tree_put(TreeNode **root, Cell cell, Chunk *chunk);

/* Either chunk may be NULL. They are not the same object, but may be equal. */
typedef void ChunkVisitor(void *context, Cell corner, const Chunk *before, const Chunk *after);

/* Visits the chunks that two versions do not share, in an order that depends only on where they are. */
void tree_compare(const TreeNode *before, const TreeNode *after, ChunkVisitor *visitor, void *context);

/* Equal trees have equal hashes. It takes time only for what has changed since it was last asked for. */
uint64_t tree_hash(TreeNode *root);

/* Around all blocks. */
CellRange tree_range(const TreeNode *root);

size_t tree_bytes(const TreeNode *root);

#endif
