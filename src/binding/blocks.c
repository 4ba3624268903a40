/* Making blocks, and reading and editing their cells. */
#include "binding/blocks.h"

static const HandleType draft_handle = {"blocks", blocks_free};

Blocks *binding_blocks(lua_State *L)
{
    Blocks *blocks = shape_blocks(handle_check(L, 1, &shape_handle));
    luaL_argcheck(L, blocks != NULL, 1, "not blocks");
    return blocks;
}

static bool read_whole(lua_State *L, int index, int32_t low, int32_t high, int32_t *whole)
{
    double number = lua_type(L, index) == LUA_TNUMBER ? lua_tonumber(L, index) : NAN;
    *whole = number >= low && number <= high ? (int32_t)number : low;
    return *whole == number;
}

static bool read_cell(lua_State *L, int index, int side, Cell *cell)
{
    bool sound = true;
    for (int axis = 0; axis < 3; axis++) {
        sound &= read_whole(L, index + axis, -CELL_LIMIT / side, CELL_LIMIT / side - 1, &cell->at[axis]);
        cell->at[axis] = cell->at[axis] * side + CELL_BIAS;
    }
    return sound;
}

Cell binding_cell(lua_State *L, int index, int side)
{
    Cell cell;
    luaL_argcheck(L, read_cell(L, index, side, &cell), index, "not a cell");
    return cell;
}

int binding_push_cell(lua_State *L, Cell cell, int side)
{
    for (int axis = 0; axis < 3; axis++)
        lua_pushinteger(L, (cell.at[axis] - CELL_BIAS) / side);
    return 3;
}

int binding_push_edit(lua_State *L, bool done, const carom_error *error)
{
    lua_pushboolean(L, done);
    if (!done)
        lua_pushstring(L, error->message);
    return done ? 1 : 2;
}

/* (cell, count of kinds) -> a draft */
static int begin(lua_State *L)
{
    double cell = luaL_checknumber(L, 1);
    uint32_t count = binding_unsigned(L, 2);
    luaL_argcheck(L, count <= KIND_LIMIT, 2, "too many kinds");
    Handle *handle = handle_push(L, &draft_handle);
    handle->object = blocks_create(cell, count);
    binding_need(L, handle->object != NULL);
    return 1;
}

/* (draft, kind, contents, surface, opaque [, shape, up axis, the images of the three axes]) -> outcome */
static int define(lua_State *L)
{
    Blocks *blocks = handle_check(L, 1, &draft_handle);
    uint32_t number = binding_unsigned(L, 2);
    luaL_argcheck(L, number >= 1 && number <= blocks->store.kind_limit, 2, "not a kind");
    BlockKind *kind = &blocks->kinds[number];
    kind->contents = binding_unsigned(L, 3);
    kind->surface = binding_unsigned(L, 4);
    kind->opaque = lua_toboolean(L, 5);
    carom_shape *shape = handle_optional(L, 6, &shape_handle);
    if (!shape)
        return binding_push_edit(L, true, NULL);
    Matrix turn = {binding_vec(L, 8), binding_vec(L, 11), binding_vec(L, 14)};
    carom_error error;
    bool done = kind_set_shape(kind, shape, &turn, blocks->cell, (int)luaL_checkinteger(L, 7), &error);
    return binding_push_edit(L, done, &error);
}

/* (draft) -> shape */
static int finish(lua_State *L)
{
    Blocks *blocks = handle_check(L, 1, &draft_handle);
    Handle *handle = handle_push(L, &shape_handle), *draft = lua_touserdata(L, 1);
    draft->object = NULL;
    return shape_fill(L, handle, shape_from_blocks(blocks));
}

/* `get` and `set` are called so often that they check their own numbers. They give nothing if one is wrong.
 */

/* (blocks, cell) -> kind */
static int get(lua_State *L)
{
    const Blocks *blocks = binding_blocks(L);
    Cell cell;
    if (!read_cell(L, 2, 1, &cell))
        return 0;
    lua_pushinteger(L, block_store_get(&blocks->store, cell));
    return 1;
}

/* (blocks, cell, kind) -> outcome */
static int set(lua_State *L)
{
    BlockStore *store = &binding_blocks(L)->store;
    Cell cell;
    int32_t kind;
    carom_error error;
    if (!read_cell(L, 2, 1, &cell) || !read_whole(L, 5, 0, (int32_t)store->kind_limit, &kind))
        return 0;
    return binding_push_edit(L, block_store_set(store, cell, (uint8_t)kind, &error), &error);
}

/* (blocks, low cell, high cell, kind) -> outcome */
static int fill(lua_State *L)
{
    BlockStore *store = &binding_blocks(L)->store;
    CellRange range = {binding_cell(L, 2, 1), binding_cell(L, 5, 1)};
    uint32_t kind = binding_unsigned(L, 8);
    luaL_argcheck(L, kind <= store->kind_limit, 8, "not a kind");
    carom_error error;
    return binding_push_edit(L, block_store_fill(store, range, (uint8_t)kind, &error), &error);
}

/* (blocks) -> chunks, their limit, bytes */
static int stats(lua_State *L)
{
    const BlockStore *store = &binding_blocks(L)->store;
    size_t bytes = tree_bytes(store->root) + store->slots.capacity * sizeof(void *);
    lua_pushinteger(L, (lua_Integer)store->chunk_count);
    lua_pushinteger(L, (lua_Integer)store->chunk_limit);
    lua_pushinteger(L, (lua_Integer)bytes);
    return 3;
}

const luaL_Reg block_functions[] = {
    {"blocks_begin", begin}, {"blocks_define", define}, {"blocks_finish", finish}, {"blocks_get", get},
    {"blocks_set", set},     {"blocks_fill", fill},     {"blocks_stats", stats},   {NULL, NULL}};
