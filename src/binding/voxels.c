#include "world/voxels.h"
#include "binding/world.h"

static void destroy(void *voxels)
{
    voxels_free(voxels);
    memory_free(voxels);
}

static const HandleType voxels_handle = {"voxel grid", destroy};

/* (the five arguments of a query) -> low, high; or nothing if it can meet nothing */
static int extent(lua_State *L)
{
    Query query;
    binding_query(L, &query);
    Bounds bounds = voxels_extent(&query);
    if (bounds_is_empty(bounds))
        return 0;
    binding_push_vec(L, bounds.low);
    return 3 + binding_push_vec(L, bounds.high);
}

/* (the five arguments of a query, origin, cell, three counts) -> handle, the count of filled cells */
static int fill(lua_State *L)
{
    Query query;
    binding_query(L, &query);
    Voxels grid = {.origin = binding_vec(L, 6), .cell = luaL_checknumber(L, 9)};
    for (int axis = 0; axis < 3; axis++)
        grid.size[axis] = (int32_t)luaL_checkinteger(L, 10 + axis);
    Voxels *voxels = handle_push_zeroed(L, &voxels_handle, sizeof *voxels);
    *voxels = grid;
    binding_need(L, voxels_fill(voxels, &query));
    lua_pushinteger(L, (lua_Integer)voxels_count(voxels));
    return 2;
}

/* (grid, a place counted in cells from the origin) */
static int at(lua_State *L)
{
    Vec place = binding_vec(L, 2);
    lua_pushboolean(L, voxels_at(handle_check(L, 1, &voxels_handle), place.x, place.y, place.z));
    return 1;
}

/* (grid, merged) -> flat coordinates, six a box */
static int boxes(lua_State *L)
{
    const Voxels *voxels = handle_check(L, 1, &voxels_handle);
    bool merged = lua_toboolean(L, 2);
    CellBoxes *list = binding_push_array(L);
    binding_need(L, voxels_boxes(voxels, merged, list) && list->count < INT32_MAX / 6);
    lua_createtable(L, 6 * (int)list->count, 0);
    for (int i = 0; i < 6 * (int)list->count; i++) {
        const CellBox *box = &list->items[i / 6];
        lua_pushnumber(L, vec_at(voxels->origin, i % 3) +
                              voxels->cell * (i % 6 < 3 ? box->low : box->high)[i % 3]);
        lua_rawseti(L, -2, i + 1);
    }
    ARRAY_FREE(*list);
    return 1;
}

const luaL_Reg voxel_functions[] = {{"voxels_extent", extent},
                                    {"voxels_fill", fill},
                                    {"voxels_at", at},
                                    {"voxels_boxes", boxes},
                                    {NULL, NULL}};
