#include "binding/binding.h"

static const char OWN_FOLDER[] = "carom.own_folder";

int binding_set_own_folder(lua_State *L)
{
    luaL_checkstring(L, 1);
    lua_settop(L, 1);
    lua_setfield(L, LUA_REGISTRYINDEX, OWN_FOLDER);
    return 0;
}

/* Raises the message on top of the stack at the first line that is not carom's own, as check.lua does. */
static _Noreturn void raise_at_caller(lua_State *L)
{
    size_t length = 0;
    lua_getfield(L, LUA_REGISTRYINDEX, OWN_FOLDER);
    const char *folder = lua_tolstring(L, -1, &length);
    lua_Debug frame;
    int level = 1;
    while (folder && lua_getstack(L, level, &frame) && lua_getinfo(L, "S", &frame) &&
           (frame.what[0] == 'C' || strncmp(frame.source, folder, length) == 0))
        level++;
    luaL_where(L, level);
    lua_pushvalue(L, -3);
    lua_concat(L, 2);
    lua_error(L);
    __builtin_unreachable();
}

void handle_close(Handle *handle)
{
    if (handle->object)
        handle->type->destroy(handle->object);
    handle->object = NULL;
}

static int collect(lua_State *L)
{
    handle_close(lua_touserdata(L, 1));
    return 0;
}

Handle *handle_push(lua_State *L, const HandleType *type)
{
    Handle *handle = lua_newuserdata(L, sizeof *handle);
    *handle = (Handle){NULL, type};
    if (luaL_newmetatable(L, "carom.handle")) {
        lua_pushcfunction(L, collect);
        lua_setfield(L, -2, "__gc");
        lua_pushboolean(L, false);
        lua_setfield(L, -2, "__metatable");
    }
    lua_setmetatable(L, -2);
    return handle;
}

void *handle_push_zeroed(lua_State *L, const HandleType *type, size_t size)
{
    Handle *handle = handle_push(L, type);
    handle->object = memory_zeroed(1, size);
    binding_need(L, handle->object != NULL);
    return handle->object;
}

void *handle_test(lua_State *L, int index, const HandleType *type)
{
    const Handle *handle = lua_touserdata(L, index);
    return handle && lua_rawlen(L, index) == sizeof *handle && handle->type == type ? handle->object : NULL;
}

void *handle_check(lua_State *L, int index, const HandleType *type)
{
    void *object = handle_test(L, index, type);
    if (!object) {
        lua_pushfstring(L, "the %s has been collected", type->name);
        raise_at_caller(L);
    }
    return object;
}

void *handle_optional(lua_State *L, int index, const HandleType *type)
{
    return lua_toboolean(L, index) ? handle_check(L, index, type) : NULL;
}

static void free_array(void *array)
{
    void *items;
    memcpy(&items, array, sizeof items);
    memory_free(items);
    memory_free(array);
}

static const HandleType array_handle = {"list", free_array};

void *binding_push_array(lua_State *L)
{
    return handle_push_zeroed(L, &array_handle, sizeof(ARRAY(char)));
}

Vec binding_vec(lua_State *L, int index)
{
    return vec(luaL_checknumber(L, index), luaL_checknumber(L, index + 1), luaL_checknumber(L, index + 2));
}

Quat binding_quat(lua_State *L, int index)
{
    Vec axis = binding_vec(L, index);
    return (Quat){axis.x, axis.y, axis.z, luaL_checknumber(L, index + 3)};
}

int binding_push_vec(lua_State *L, Vec value)
{
    lua_pushnumber(L, value.x);
    lua_pushnumber(L, value.y);
    lua_pushnumber(L, value.z);
    return 3;
}

int binding_push_quat(lua_State *L, Quat value)
{
    binding_push_vec(L, vec(value.x, value.y, value.z));
    lua_pushnumber(L, value.w);
    return 4;
}

WireReader binding_reader(lua_State *L, int index)
{
    size_t size;
    const char *bytes = luaL_checklstring(L, index, &size);
    return wire_reader(bytes, size);
}

int binding_push_wire(lua_State *L, Wire *wire)
{
    lua_pushlstring(L, wire->count ? (const char *)wire->items : "", wire->count);
    ARRAY_FREE(*wire);
    return 1;
}

void binding_out_of_memory(lua_State *L)
{
    lua_pushliteral(L, "out of memory");
    raise_at_caller(L);
}

int binding_fail(lua_State *L)
{
    luaL_checkstring(L, 1);
    lua_settop(L, 1);
    raise_at_caller(L);
}
