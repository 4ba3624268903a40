/* Former versions of blocks, what has changed since one, and blocks as strings. A version belongs to the
 * blocks that it was taken from. Where one is an argument, nil stands for empty blocks. */
#include "base/hash.h"
#include "binding/blocks.h"
#include "binding/world.h"
#include "blocks/encoding.h"
#include "world/sleepers.h"

typedef struct {
    TreeNode *root;
} Version;

static void free_version(void *version)
{
    tree_release(((Version *)version)->root);
    memory_free(version);
}

static const HandleType version_handle = {"mark", free_version};

static TreeNode *version_root(lua_State *L, int index)
{
    const Version *version = handle_optional(L, index, &version_handle);
    return version ? version->root : NULL;
}

/* (blocks [, a version to refill]) -> version */
static int take(lua_State *L)
{
    const Blocks *blocks = binding_blocks(L);
    Version *version = handle_optional(L, 2, &version_handle);
    lua_settop(L, 2);
    version = version ? version : handle_push_zeroed(L, &version_handle, sizeof *version);
    TreeNode *former = version->root;
    version->root = tree_retain(blocks->store.root);
    tree_release(former);
    return 1;
}

/* (blocks) -> a shape that keeps the cells that they have now, and about how many bytes it will hold alone */
static int freeze(lua_State *L)
{
    size_t bytes = binding_blocks(L)->store.slots.count * sizeof(void *) + 2 * (size_t)CHUNK_CELLS;
    Handle *handle = handle_push(L, &shape_handle);
    shape_fill(L, handle, blocks_freeze(handle_check(L, 1, &shape_handle)));
    lua_pushinteger(L, (lua_Integer)bytes);
    return 2;
}

/* (version): frees what it holds now, not at the next collection. */
static int drop(lua_State *L)
{
    handle_check(L, 1, &version_handle);
    handle_close(lua_touserdata(L, 1));
    return 0;
}

/* (blocks, version) */
static int revert(lua_State *L)
{
    block_store_revert(&binding_blocks(L)->store, version_root(L, 2));
    return 0;
}

/* (blocks) -> hexadecimal digits, or nothing if they are empty */
static int digest(lua_State *L)
{
    TreeNode *root = binding_blocks(L)->store.root;
    char digits[HASH_DIGITS];
    hash_digits(tree_hash(root), digits);
    lua_pushlstring(L, digits, HASH_DIGITS);
    return root != NULL;
}

/* (blocks, version) -> the changes since then as a string, which is empty if there are none */
static int encode_changes(lua_State *L)
{
    const Blocks *blocks = binding_blocks(L);
    const TreeNode *before = version_root(L, 2);
    Wire *wire = binding_push_array(L);
    binding_need(L, changes_encode(before, blocks->store.root, wire));
    return binding_push_wire(L, wire);
}

/* (blocks, bytes) -> outcome */
static int decode_changes(lua_State *L)
{
    BlockStore *store = &binding_blocks(L)->store;
    carom_error error;
    return binding_push_edit(L, changes_decode(store, binding_reader(L, 2), &error), &error);
}

/* (blocks, bytes) -> the version that the changes make of empty blocks; or false and a message. */
static int decode_version(lua_State *L)
{
    BlockStore *store = &binding_blocks(L)->store;
    WireReader reader = binding_reader(L, 2);
    Version *version = handle_push_zeroed(L, &version_handle, sizeof *version);
    TreeNode *present = tree_retain(store->root);
    carom_error error;
    block_store_revert(store, NULL);
    bool done = changes_decode(store, reader, &error);
    version->root = tree_retain(store->root);
    block_store_revert(store, present);
    tree_release(present);
    return done ? 1 : binding_push_edit(L, false, &error);
}

/* (blocks, chunk) -> bytes */
static int encode_chunk(lua_State *L)
{
    const Blocks *blocks = binding_blocks(L);
    Cell corner = binding_cell(L, 2, CHUNK_SIDE);
    Wire *wire = binding_push_array(L);
    binding_need(L, chunk_encode(tree_find(blocks->store.root, corner), wire));
    return binding_push_wire(L, wire);
}

/* (blocks, chunk, bytes) -> outcome */
static int decode_chunk(lua_State *L)
{
    BlockStore *store = &binding_blocks(L)->store;
    Cell corner = binding_cell(L, 2, CHUNK_SIDE);
    carom_error error;
    return binding_push_edit(L, chunk_decode(store, corner, binding_reader(L, 5), &error), &error);
}

typedef ARRAY(CellRange) Ranges;

typedef struct {
    Ranges *ranges;
    bool complete;
} Comparison;

/* A ChunkVisitor that lists the chunks that differ. */
static void note_chunk(void *context, Cell corner, const Chunk *before, const Chunk *after)
{
    Comparison *comparison = context;
    if (!chunks_equal(before, after))
        comparison->complete &= ARRAY_PUSH(*comparison->ranges, cell_cube(corner, CHUNK_SIDE));
}

/* A ChunkVisitor that lists, for each chunk, the box around the cells that differ. */
static void note_range(void *context, Cell corner, const Chunk *before, const Chunk *after)
{
    Comparison *comparison = context;
    uint16_t indices[CHUNK_CELLS];
    size_t count = chunks_differ_at(before, after, indices);
    CellRange range = CELL_RANGE_EMPTY;
    for (size_t i = 0; i < count; i++)
        range = range_join(range, cell_cube(index_cell(corner, indices[i]), 1));
    comparison->complete &= !count || ARRAY_PUSH(*comparison->ranges, range);
}

/* A ChunkVisitor that lists the cells that differ. */
static void note_cells(void *context, Cell corner, const Chunk *before, const Chunk *after)
{
    Comparison *comparison = context;
    uint16_t indices[CHUNK_CELLS];
    size_t count = comparison->complete ? chunks_differ_at(before, after, indices) : 0;
    for (size_t i = 0; i < count; i++)
        comparison->complete &= ARRAY_PUSH(*comparison->ranges, cell_cube(index_cell(corner, indices[i]), 1));
}

/* Compares the first two arguments, and pushes the handle of the list. */
static Ranges *compare(lua_State *L, ChunkVisitor *visitor)
{
    const Blocks *blocks = binding_blocks(L);
    const TreeNode *before = version_root(L, 2);
    Comparison comparison = {binding_push_array(L), true};
    tree_compare(before, blocks->store.root, visitor, &comparison);
    binding_need(L, comparison.complete && comparison.ranges->count <= INT32_MAX);
    return comparison.ranges;
}

/* Pushes a list of lists: the indices of each chunk, or those of each cell and its kind. */
static int push_changed(lua_State *L, Ranges *ranges, int side)
{
    const Blocks *blocks = binding_blocks(L);
    lua_createtable(L, (int)ranges->count, 0);
    for (size_t i = 0; i < ranges->count; i++) {
        lua_createtable(L, 4, 0);
        int count = binding_push_cell(L, ranges->items[i].low, side);
        if (side == 1) {
            lua_pushinteger(L, block_store_get(&blocks->store, ranges->items[i].low));
            count++;
        }
        for (; count; count--)
            lua_rawseti(L, -count - 1, count);
        lua_rawseti(L, -2, (int)i + 1);
    }
    ARRAY_FREE(*ranges);
    return 1;
}

/* (blocks, version) */
static int changed_chunks(lua_State *L)
{
    return push_changed(L, compare(L, note_chunk), CHUNK_SIDE);
}

/* (blocks, version) */
static int changed_cells(lua_State *L)
{
    return push_changed(L, compare(L, note_cells), 1);
}

/* Pushes the slots of the sleepers, or nothing if there are none. */
static int push_sleepers(lua_State *L, const CellRange *ranges, size_t count)
{
    const Blocks *blocks = binding_blocks(L);
    carom_world *world = handle_check(L, 3, &world_handle);
    carom_body ground = binding_body(L, 4, world);
    luaL_argcheck(L, ground != NO_BODY, 4, "a body is needed");
    world->partners.count = 0;
    for (size_t i = 0; i < count; i++)
        binding_need(L, sleepers_touching(world, ground, blocks_bounds(blocks, ranges[i]), &world->partners));
    return world->partners.count ? binding_push_bodies(L, &world->partners) : 0;
}

/* (blocks, version, world, body) */
static int sleepers_since(lua_State *L)
{
    const Ranges *ranges = compare(L, note_range);
    return push_sleepers(L, ranges->items, ranges->count);
}

/* (blocks, nil, world, body, cell) */
static int sleepers_at(lua_State *L)
{
    CellRange range = cell_cube(binding_cell(L, 5, 1), 1);
    return push_sleepers(L, &range, 1);
}

const luaL_Reg block_version_functions[] = {{"blocks_take", take},
                                            {"blocks_freeze", freeze},
                                            {"blocks_drop", drop},
                                            {"blocks_revert", revert},
                                            {"blocks_digest", digest},
                                            {"blocks_encode_changes", encode_changes},
                                            {"blocks_decode_changes", decode_changes},
                                            {"blocks_decode_version", decode_version},
                                            {"blocks_encode_chunk", encode_chunk},
                                            {"blocks_decode_chunk", decode_chunk},
                                            {"blocks_changed_chunks", changed_chunks},
                                            {"blocks_changed_cells", changed_cells},
                                            {"blocks_sleepers_since", sleepers_since},
                                            {"blocks_sleepers_at", sleepers_at},
                                            {NULL, NULL}};
