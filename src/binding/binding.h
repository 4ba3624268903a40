/* What the files of the Lua module `carom.core` share. The module is private: the Lua interface checks the
 * user's arguments, and passes handles and plain numbers. */
#ifndef CAROM_BINDING_H
#define CAROM_BINDING_H

#include "base/memory.h"
#include "base/vec.h"

#include <lauxlib.h>
#include <lua.h>

#if LUA_VERSION_NUM < 502
#define lua_rawlen lua_objlen
#endif

/* A kind of C object that Lua owns. */
typedef struct {
    const char *name;
    void (*destroy)(void *object);
} HandleType;

/* The userdata behind a handle. `object` is NULL until it is set, and again once it is destroyed. */
typedef struct {
    void *object;
    const HandleType *type;
} Handle;

extern const HandleType shape_handle, world_handle;

/* Pushes an empty handle. Make it before the object, so that no Lua error can leak the object. */
Handle *handle_push(lua_State *L, const HandleType *type);

/* The object of an argument. Raises if it is of another type, or destroyed. */
void *handle_check(lua_State *L, int index, const HandleType *type);

/* Destroys the object now, not at the next collection. */
void handle_close(Handle *handle);

/* Pushes a handle that owns `size` zeroed bytes, and gives those. `destroy` ends with memory_free. */
void *handle_push_zeroed(lua_State *L, const HandleType *type, size_t size);

/* Three or four numbers, starting at the argument `index`. */
Vec binding_vec(lua_State *L, int index);
Quat binding_quat(lua_State *L, int index);
uint32_t binding_unsigned(lua_State *L, int index);

/* These push plain numbers and give how many. */
int binding_push_vec(lua_State *L, Vec value);
int binding_push_quat(lua_State *L, Quat value);

/* Raises "out of memory" unless `allocated`. */
void binding_need(lua_State *L, bool allocated);

/* The module's functions, a list for each file. */
extern const luaL_Reg map_functions[], archive_functions[], shape_functions[], solid_functions[],
    vector_functions[], result_functions[], world_functions[], query_functions[], motion_functions[],
    batch_functions[], voxel_functions[], state_functions[], image_functions[];

#endif
