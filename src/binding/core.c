/* The entry point of `carom.core`. */
#include "binding/binding.h"

#if defined(_WIN32)
#define EXPORTED __declspec(dllexport)
#else
#define EXPORTED __attribute__((visibility("default")))
#endif

/* ([count]): for specs, lets that many more allocations succeed, or all of them. */
static int fail_allocations(lua_State *L)
{
    memory_fail_after((long)luaL_optinteger(L, 1, -1));
    return 0;
}

static int bytes_in_use(lua_State *L)
{
    lua_pushinteger(L, (lua_Integer)memory_in_use());
    return 1;
}

/* Lua's `next`, for the LuaJIT releases that miscompile their own: see lua/carom/traverse.lua. */
static int next(lua_State *L)
{
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_settop(L, 2);
    return lua_next(L, 1) ? 2 : 0;
}

static int count_keys(lua_State *L)
{
    lua_Integer count = 0;
    luaL_checktype(L, 1, LUA_TTABLE);
    for (lua_pushnil(L); lua_next(L, 1); lua_pop(L, 1))
        count++;
    lua_pushinteger(L, count);
    return 1;
}

static const luaL_Reg module_functions[] = {{"fail_allocations", fail_allocations},
                                            {"memory_in_use", bytes_in_use},
                                            {"next", next},
                                            {"count_keys", count_keys},
                                            {"fail", binding_fail},
                                            {"set_own_folder", binding_set_own_folder},
                                            {NULL, NULL}};

/* Each file of the binding has a list of functions. */
/* clang-format off */
#define LISTS(each) \
    each(archive_functions) \
    each(batch_functions) \
    each(block_functions) \
    each(block_mesh_functions) \
    each(block_version_functions) \
    each(call_functions) \
    each(checkpoint_functions) \
    each(compound_functions) \
    each(depenetrate_functions) \
    each(drawing_functions) \
    each(ffi_functions) \
    each(field_functions) \
    each(filter_functions) \
    each(gltf_functions) \
    each(heightfield_functions) \
    each(image_functions) \
    each(map_functions) \
    each(nav_functions) \
    each(nav_query_functions) \
    each(map_line_functions) \
    each(packed_list_functions) \
    each(push_functions) \
    each(query_functions) \
    each(random_functions) \
    each(record_functions) \
    each(replication_functions) \
    each(schedule_functions) \
    each(shape_functions) \
    each(shortcut_functions) \
    each(solid_functions) \
    each(state_functions) \
    each(stream_functions) \
    each(table_copy_functions) \
    each(value_functions) \
    each(voxel_functions) \
    each(world_functions)
/* clang-format on */

#define DECLARE(list) extern const luaL_Reg list[];
#define REGISTER(list) luaL_setfuncs(L, list, 0);

LISTS(DECLARE)

EXPORTED int luaopen_carom_core(lua_State *L);

int luaopen_carom_core(lua_State *L)
{
    lua_newtable(L);
    REGISTER(module_functions)
    LISTS(REGISTER)
    return 1;
}
