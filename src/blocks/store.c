#include "blocks/store.h"

void block_store_free(BlockStore *store)
{
    tree_release(store->root);
    ARRAY_FREE(store->slots);
}

bool block_store_copy(BlockStore *copy, const BlockStore *store)
{
    size_t count = store->slots.count;
    const Chunk **slots = memory_allocate(count, sizeof(void *));
    if (!slots)
        return false;
    if (count)
        memcpy((void *)slots, (const void *)store->slots.items, count * sizeof(void *));
    *copy = *store;
    copy->slots.items = slots;
    copy->slots.capacity = count;
    tree_retain(copy->root);
    return true;
}

static void find_top(BlockStore *store)
{
    const TreeNode *node = store->root;
    Cell corner = {{0, 0, 0}};
    int shift = ROOT_SHIFT;
    for (; node && shift > CHUNK_SHIFT && !(node->branch.occupied & (node->branch.occupied - 1));
         shift -= 2) {
        unsigned lane = lowest_lane(node->branch.occupied);
        corner = lane_corner(corner, lane, shift);
        node = (const TreeNode *)node->children[lane];
    }
    store->top = node;
    store->top_corner = corner;
    store->top_shift = shift;
}

/* Half of the slots are kept free, so that going round them soon finds one. */
static bool find_slot(BlockStore *store, uint32_t *slot, carom_error *error)
{
    if (store->chunk_count == store->chunk_limit)
        return error_set(error, "the grid would have more than its limit of %zu chunks", store->chunk_limit);
    while (store->slots.count <= 2 * store->chunk_count && store->slots.count < store->chunk_limit)
        if (!ARRAY_PUSH(store->slots, NULL)) /* NOLINT(bugprone-sizeof-expression): the items are pointers */
            return error_no_memory(error);
    while (store->slots.items[store->next_slot])
        store->next_slot = (store->next_slot + 1) % store->slots.count;
    *slot = (uint32_t)store->next_slot;
    return true;
}

/* Takes over a new chunk, which is NULL if memory ran out, and puts it in the place of `old`. */
static bool replace(BlockStore *store, Cell corner, const Chunk *old, Chunk *made, carom_error *error)
{
    if (!made)
        return error_no_memory(error);
    uint32_t slot = old ? old->slot : 0;
    bool same = chunks_equal(old, made), had = old != NULL;
    if (same || (!had && !find_slot(store, &slot, error))) {
        memory_free(made);
        return same;
    }
    made->corner = corner;
    made->slot = slot;
    Chunk *kept = made->branch.occupied ? made : NULL;
    bool done = tree_put(&store->root, corner, kept);
    find_top(store);
    if (done) {
        store->slots.items[slot] = kept;
        store->chunk_count += (size_t)(kept != NULL) - had;
    }
    if (!done || !kept)
        memory_free(made);
    return done || error_no_memory(error);
}

uint8_t block_store_get(const BlockStore *store, Cell cell)
{
    const Chunk *chunk = tree_find(store->root, cell);
    return chunk ? chunk_kind(chunk, cell_index(cell)) : 0;
}

bool block_store_set(BlockStore *store, Cell cell, uint8_t kind, carom_error *error)
{
    Chunk *open = tree_open(store->root, cell);
    const Chunk *old = open ? open : tree_find(store->root, cell);
    unsigned brick = cell_lane(cell, BRICK_SHIFT), lane = cell_lane(cell, CELL_SHIFT);
    uint8_t kinds[LANES];
    chunk_read_brick(old, brick, kinds);
    if (kinds[lane] == kind)
        return true;
    kinds[lane] = kind;
    if (!open || !chunk_is_mixed(open, brick) || brick_is_uniform(kinds))
        return replace(store, chunk_corner(cell), old, chunk_with_brick(old, brick, kinds), error);
    open->bricks[open->lanes[brick]][lane] = kind;
    return true;
}

bool block_store_write(BlockStore *store, Cell corner, const ChunkCells *cells, carom_error *error)
{
    return replace(store, corner, tree_find(store->root, corner), chunk_pack(cells), error);
}

static CellRange range_within(CellRange a, CellRange b)
{
    for (int axis = 0; axis < 3; axis++) {
        a.low.at[axis] = a.low.at[axis] > b.low.at[axis] ? a.low.at[axis] : b.low.at[axis];
        a.high.at[axis] = a.high.at[axis] < b.high.at[axis] ? a.high.at[axis] : b.high.at[axis];
    }
    return a;
}

static bool fill_chunk(BlockStore *store, Cell corner, CellRange range, uint8_t kind, carom_error *error)
{
    const Chunk *old = tree_find(store->root, corner);
    CellRange whole = cell_cube(corner, CHUNK_SIDE), part = range_within(range, whole);
    if (!old && !kind)
        return true;
    if (range_holds(part, whole))
        return replace(store, corner, old, chunk_uniform(kind), error);
    ChunkCells cells;
    chunk_unpack(old, &cells);
    for (int32_t z = part.low.at[2]; z <= part.high.at[2]; z++)
        for (int32_t y = part.low.at[1]; y <= part.high.at[1]; y++)
            for (int32_t x = part.low.at[0]; x <= part.high.at[0]; x++)
                cells.kinds[cell_index((Cell){{x, y, z}})] = kind;
    return replace(store, corner, old, chunk_pack(&cells), error);
}

bool block_store_fill(BlockStore *store, CellRange range, uint8_t kind, carom_error *error)
{
    TreeNode *before = tree_retain(store->root);
    Cell first = chunk_corner(range.low);
    bool done = true;
    for (int32_t z = first.at[2]; done && z <= range.high.at[2]; z += CHUNK_SIDE)
        for (int32_t y = first.at[1]; done && y <= range.high.at[1]; y += CHUNK_SIDE)
            for (int32_t x = first.at[0]; done && x <= range.high.at[0]; x += CHUNK_SIDE)
                done = fill_chunk(store, (Cell){{x, y, z}}, range, kind, error);
    if (!done)
        block_store_revert(store, before);
    tree_release(before);
    return done;
}

/* A chunk that leaves may have lost its slot already, to one that arrives elsewhere. */
static void exchange_slots(void *context, Cell corner, const Chunk *leaving, const Chunk *arriving)
{
    (void)corner;
    BlockStore *store = context;
    if (leaving && store->slots.items[leaving->slot] == leaving)
        store->slots.items[leaving->slot] = NULL;
    if (arriving)
        store->slots.items[arriving->slot] = arriving;
    store->chunk_count += (size_t)(arriving != NULL) - (leaving != NULL);
}

void block_store_revert(BlockStore *store, TreeNode *root)
{
    TreeNode *former = store->root;
    tree_compare(former, root, exchange_slots, store);
    store->root = tree_retain(root);
    tree_release(former);
    find_top(store);
}
