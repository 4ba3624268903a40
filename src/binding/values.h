/* Vectors and trace results as userdata, for a Lua without the FFI. Each starts with the address of its
 * type's tag, which tells it from other userdata faster than a look at its metatable. */
#ifndef CAROM_VALUES_H
#define CAROM_VALUES_H

#include "binding/binding.h"

extern const char vector_tag, result_tag;

typedef struct {
    const void *tag;
    Vec value;
} Vector;

typedef struct {
    const void *tag;
    carom_hit hit;
} Result;

/* The userdata of an argument if it has that tag and size, or else NULL. */
INLINE void *value_test(lua_State *L, int index, const void *tag, size_t size)
{
    const void **value = lua_touserdata(L, index);
    return value && lua_rawlen(L, index) == size && *value == tag ? (void *)value : NULL;
}

/* Pushes a carom.vec3, and gives 1. */
int vector_push(lua_State *L, Vec value);

/* Pushes the result at `into`, or a new one if that is nil or `into` is 0, and gives its hit to fill in. */
carom_hit *result_push(lua_State *L, int into);

/* Gives the result on top of the stack the pair { entity, surface names } of the body that was hit. The
 * world's handle, at the index `world`, has a list of those pairs by slot as its user value. */
void result_finish(lua_State *L, int world, const carom_hit *hit);

/* Pushes a list of new results. `world` is a positive index. */
void results_push(lua_State *L, int world, const carom_hit *hits, size_t count);

#endif
