#include "blocks/tree.h"

#include "base/hash.h"

/* NOLINTBEGIN(misc-no-recursion): TREE_DEPTH deep */

/* In this file a branch's shift is that of its lanes, so a chunk has BRICK_SHIFT. */
static Branch *child_of(const Branch *branch, unsigned lane)
{
    return branch ? ((const TreeNode *)branch)->children[lane] : NULL;
}

static void release(Branch *branch, int shift)
{
    if (!branch || --branch->references)
        return;
    for (uint64_t lanes = shift > BRICK_SHIFT ? branch->occupied : 0; lanes; lanes &= lanes - 1)
        release(child_of(branch, lowest_lane(lanes)), shift - 2);
    memory_free(branch);
}

TreeNode *tree_retain(TreeNode *root)
{
    if (root)
        root->branch.references++;
    return root;
}

void tree_release(TreeNode *root)
{
    release((Branch *)root, ROOT_SHIFT);
}

const Chunk *tree_find(const TreeNode *root, Cell cell)
{
    const Branch *branch = (const Branch *)root;
    for (int shift = ROOT_SHIFT; branch && shift > BRICK_SHIFT; shift -= 2)
        branch = child_of(branch, cell_lane(cell, shift));
    return (const Chunk *)branch;
}

Chunk *tree_open(TreeNode *root, Cell cell)
{
    Branch *branch = (Branch *)root;
    for (int shift = ROOT_SHIFT; branch && branch->references == 1; shift -= 2) {
        branch->hash = 0;
        if (shift == BRICK_SHIFT)
            return (Chunk *)branch;
        branch = child_of(branch, cell_lane(cell, shift));
    }
    return NULL;
}

/* Makes the link lead to a node that nothing else shares. */
static TreeNode *own_node(Branch **link)
{
    TreeNode *shared = (TreeNode *)*link;
    if (shared && shared->branch.references == 1)
        return shared;
    TreeNode *node = memory_allocate(1, sizeof *node);
    if (!node)
        return NULL;
    if (shared) {
        *node = *shared;
        shared->branch.references--;
    } else {
        *node = (TreeNode){0};
    }
    for (uint64_t lanes = node->branch.occupied; lanes; lanes &= lanes - 1)
        node->children[lowest_lane(lanes)]->references++;
    node->branch.references = 1;
    *link = &node->branch;
    return node;
}

static bool put(Branch **link, int shift, Cell cell, Chunk *chunk)
{
    if (shift == BRICK_SHIFT) {
        release(*link, shift);
        *link = (Branch *)chunk;
        return true;
    }
    TreeNode *node = own_node(link);
    if (!node)
        return false;
    unsigned lane = cell_lane(cell, shift);
    bool done = put(&node->children[lane], shift - 2, cell, chunk);
    uint64_t bit = (uint64_t)1 << lane;
    node->branch.occupied = node->children[lane] ? node->branch.occupied | bit : node->branch.occupied & ~bit;
    node->branch.hash = 0;
    if (!node->branch.occupied) {
        memory_free(node);
        *link = NULL;
    }
    return done;
}

bool tree_put(TreeNode **root, Cell cell, Chunk *chunk)
{
    Branch *link = (Branch *)*root;
    bool done = put(&link, ROOT_SHIFT, cell, chunk);
    *root = (TreeNode *)link;
    return done;
}

static void compare(const Branch *before, const Branch *after, int shift, Cell corner, ChunkVisitor *visitor,
                    void *context)
{
    if (shift == BRICK_SHIFT) {
        visitor(context, corner, (const Chunk *)before, (const Chunk *)after);
        return;
    }
    for (uint64_t lanes = (before ? before->occupied : 0) | (after ? after->occupied : 0); lanes;
         lanes &= lanes - 1) {
        unsigned lane = lowest_lane(lanes);
        if (child_of(before, lane) != child_of(after, lane))
            compare(child_of(before, lane), child_of(after, lane), shift - 2,
                    lane_corner(corner, lane, shift), visitor, context);
    }
}

void tree_compare(const TreeNode *before, const TreeNode *after, ChunkVisitor *visitor, void *context)
{
    compare((const Branch *)before, (const Branch *)after, ROOT_SHIFT, (Cell){{0, 0, 0}}, visitor, context);
}

static uint64_t hash_of(Branch *branch, int shift)
{
    if (!branch->hash && shift == BRICK_SHIFT) {
        branch->hash = chunk_hash((const Chunk *)branch);
    } else if (!branch->hash) {
        branch->hash = hash_begin(branch->occupied);
        for (uint64_t lanes = branch->occupied; lanes; lanes &= lanes - 1)
            branch->hash = hash_word(branch->hash, hash_of(child_of(branch, lowest_lane(lanes)), shift - 2));
    }
    return branch->hash;
}

uint64_t tree_hash(TreeNode *root)
{
    return root ? hash_of(&root->branch, ROOT_SHIFT) : 0;
}

static void extend_by_brick(CellRange *range, const Chunk *chunk, unsigned brick)
{
    for (unsigned index = brick * LANES; index < (brick + 1) * LANES; index++)
        if (chunk_kind(chunk, index))
            *range = range_join(*range, cell_cube(index_cell(chunk->corner, index), 1));
}

/* A lane that lies within the range so far cannot add to it. */
static void extend(CellRange *range, const Branch *branch, int shift, Cell corner)
{
    for (uint64_t lanes = branch->occupied; lanes; lanes &= lanes - 1) {
        unsigned lane = lowest_lane(lanes);
        CellRange cube = cell_cube(lane_corner(corner, lane, shift), 1 << shift);
        if (range_holds(*range, cube))
            continue;
        if (shift > BRICK_SHIFT)
            extend(range, child_of(branch, lane), shift - 2, cube.low);
        else if (chunk_is_mixed((const Chunk *)branch, lane))
            extend_by_brick(range, (const Chunk *)branch, lane);
        else
            *range = range_join(*range, cube);
    }
}

CellRange tree_range(const TreeNode *root)
{
    CellRange range = CELL_RANGE_EMPTY;
    if (root)
        extend(&range, &root->branch, ROOT_SHIFT, (Cell){{0, 0, 0}});
    return range;
}

static size_t bytes_of(const Branch *branch, int shift)
{
    if (shift == BRICK_SHIFT)
        return chunk_bytes((const Chunk *)branch);
    size_t bytes = sizeof(TreeNode);
    for (uint64_t lanes = branch->occupied; lanes; lanes &= lanes - 1)
        bytes += bytes_of(child_of(branch, lowest_lane(lanes)), shift - 2);
    return bytes;
}

size_t tree_bytes(const TreeNode *root)
{
    return root ? bytes_of(&root->branch, ROOT_SHIFT) : 0;
}

/* NOLINTEND(misc-no-recursion) */
