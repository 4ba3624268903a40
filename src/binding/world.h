/* Arguments that the calls on worlds share. */
#ifndef CAROM_BINDING_WORLD_H
#define CAROM_BINDING_WORLD_H

#include "binding/binding.h"
#include "world/query.h"

/* A call that starts with (world, body). */
typedef struct {
    carom_world *world;
    carom_body body;
} Subject;

Subject binding_subject(lua_State *L);

/* The filter that the seam has prepared, or NULL for nil. */
const carom_filter *binding_filter(lua_State *L, int index);

/* Begins a query from (world, mover or nil, shape or nil, mask, filter or nil). */
void binding_query(lua_State *L, Query *query);

/* Pushes the slots of a list as an array. */
int binding_push_bodies(lua_State *L, const BodyList *bodies);

/* Pushes a handle that owns an empty ARRAY of any type, and gives the array. */
void *binding_push_array(lua_State *L);

#endif
