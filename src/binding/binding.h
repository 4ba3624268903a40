/* What the files of the Lua module `carom.core` share. The module is private: the Lua interface checks the
 * user's arguments, and passes handles and plain numbers. */
#ifndef CAROM_BINDING_H
#define CAROM_BINDING_H

#include "base/memory.h"
#include "base/vec.h"
#include "base/wire.h"

#include <lauxlib.h>
#include <lua.h>

#if LUA_VERSION_NUM < 502
#define lua_rawlen lua_objlen
#define lua_getuservalue lua_getfenv
#define lua_setuservalue lua_setfenv
#endif

/* A kind of C object that Lua owns. */
typedef struct {
    const char *name;
    void (*destroy)(void *object);
} HandleType;

/* A handle is the userdata through which Lua owns a C object. `object` is NULL until it is set, and again
 * once it is destroyed. */
typedef struct {
    void *object;
    const HandleType *type;
} Handle;

extern const HandleType shape_handle;

/* Pushes an empty handle. Make it before the object, so that no Lua error can leak the object. */
Handle *handle_push(lua_State *L, const HandleType *type);

/* The object of an argument. Raises if it is of another type, or destroyed. */
void *handle_check(lua_State *L, int index, const HandleType *type);

/* The same, but NULL in place of an error. */
void *handle_test(lua_State *L, int index, const HandleType *type);

/* As handle_check, but NULL for nil or false. */
void *handle_optional(lua_State *L, int index, const HandleType *type);

/* Destroys the object now, not at the next collection. */
void handle_close(Handle *handle);

/* Pushes a handle that owns `size` zeroed bytes, and gives those. The type's `destroy` must free them. */
void *handle_push_zeroed(lua_State *L, const HandleType *type, size_t size);

/* Pushes a handle that owns an empty ARRAY of any type, and gives the array. */
void *binding_push_array(lua_State *L);

/* Three or four numbers, starting at the argument `index`. */
Vec binding_vec(lua_State *L, int index);
Quat binding_quat(lua_State *L, int index);

INLINE uint32_t binding_unsigned(lua_State *L, int index)
{
    return (uint32_t)luaL_checkinteger(L, index);
}

/* These push plain numbers and give how many. */
int binding_push_vec(lua_State *L, Vec value);
int binding_push_quat(lua_State *L, Quat value);

/* A reader of a string argument, which lasts while the string is on the stack. */
WireReader binding_reader(lua_State *L, int index);

/* Pushes the bytes as a string, and frees them. Gives 1. */
int binding_push_wire(lua_State *L, Wire *wire);

/* Errors are raised at the first line up the stack that is not carom's own. These two are Lua functions: one
 * takes the start of the chunk names of carom's own files, and the other raises a message. */
int binding_set_own_folder(lua_State *L);
int binding_fail(lua_State *L);

_Noreturn void binding_out_of_memory(lua_State *L);

/* Raises "out of memory" unless `allocated`. */
INLINE void binding_need(lua_State *L, bool allocated)
{
    if (UNLIKELY(!allocated))
        binding_out_of_memory(L);
}

/* Gives a new shape to its empty handle, or raises if it is NULL. Gives 1, the count of results. */
int shape_fill(lua_State *L, Handle *handle, carom_shape *shape);

#endif
