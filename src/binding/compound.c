#include "binding/binding.h"
#include "broadphase/shape_compound.h"

/* A part is its shape, position, rotation and surface number. */
enum { PART_ITEMS = 9 };

/* (a flat list of parts) -> shape */
static int compound(lua_State *L)
{
    luaL_checktype(L, 1, LUA_TTABLE);
    size_t count = lua_rawlen(L, 1) / PART_ITEMS;
    luaL_argcheck(L, count >= 1 && count <= COMPOUND_PART_LIMIT, 1, "out of range");
    CompoundPart parts[COMPOUND_PART_LIMIT];
    for (size_t i = 0; i < count; i++) {
        lua_settop(L, 1);
        for (int item = 1; item <= PART_ITEMS; item++)
            lua_rawgeti(L, 1, (int)i * PART_ITEMS + item);
        parts[i] = (CompoundPart){handle_check(L, 2, &shape_handle), binding_vec(L, 3), binding_quat(L, 6),
                                  binding_unsigned(L, 10)};
        luaL_argcheck(L, !shape_is_composite(parts[i].shape), 1, "not convex");
    }
    Handle *handle = handle_push(L, &shape_handle);
    return shape_fill(L, handle, shape_from_parts(parts, (uint32_t)count));
}

const luaL_Reg compound_functions[] = {{"shape_compound", compound}, {NULL, NULL}};
