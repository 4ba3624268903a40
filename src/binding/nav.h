/* What the two files of navigation's binding share. Nodes count from 1 in Lua. */
#ifndef CAROM_BINDING_NAV_H
#define CAROM_BINDING_NAV_H

#include "binding/world.h"
#include "nav/search.h"

/* A graph with all that it needs. It points into itself, and so never moves. */
typedef struct {
    NavSettings settings;
    Stage stage;
    Scout scout;
    Graph graph;
    Search search;
    Waypoints route; /* scratch, as is the next */
    VecList places;
} Navigator;

extern const HandleType navigator_handle;

/* The navigator of the first argument. */
INLINE Navigator *binding_navigator(lua_State *L)
{
    return handle_check(L, 1, &navigator_handle);
}

/* Three numbers in the world's axes, as a point with z up. */
INLINE Vec binding_place(lua_State *L, int index, const Navigator *nav)
{
    return scout_turn(&nav->scout, binding_vec(L, index));
}

INLINE Bounds binding_region(lua_State *L, int index)
{
    return (Bounds){binding_vec(L, index), binding_vec(L, index + 3)};
}

/* Appends a number to the table on top of the stack, which has `*count` items. */
INLINE void binding_append(lua_State *L, int *count, double number)
{
    lua_pushnumber(L, number);
    lua_rawseti(L, -2, ++*count);
}

INLINE void binding_append_whole(lua_State *L, int *count, int64_t whole)
{
    lua_pushinteger(L, (lua_Integer)whole);
    lua_rawseti(L, -2, ++*count);
}

INLINE void binding_append_vec(lua_State *L, int *count, Vec value)
{
    binding_append(L, count, value.x);
    binding_append(L, count, value.y);
    binding_append(L, count, value.z);
}

#endif
