/* Arguments that the calls on worlds share. */
#ifndef CAROM_BINDING_WORLD_H
#define CAROM_BINDING_WORLD_H

#include "binding/binding.h"
#include "world/query.h"

extern const HandleType world_handle;

/* The world of the first argument. */
INLINE carom_world *binding_world(lua_State *L)
{
    return handle_check(L, 1, &world_handle);
}

/* A call that starts with (world, body). */
typedef struct {
    carom_world *world;
    carom_body body;
} Subject;

Subject binding_subject(lua_State *L);

/* A body's slot, which must be in use; nil is no body. */
carom_body binding_body(lua_State *L, int index, const carom_world *world);

/* A shape that can be swept, or NULL for nil. */
INLINE const carom_shape *binding_convex_shape(lua_State *L, int index)
{
    const carom_shape *shape = handle_optional(L, index, &shape_handle);
    luaL_argcheck(L, !shape || shape_can_be_traced(shape), index, "not convex");
    return shape;
}

/* Begins a query from (world, mover or nil, shape or nil, mask, filter or nil). */
void binding_query(lua_State *L, Query *query);

/* Pushes the slots of a list as an array. */
int binding_push_bodies(lua_State *L, const BodyList *bodies);

#endif
