/* Running one body's share of a tick, and making room for timers. The calls of a whole tick are rows of
 * call_table.h. */
#include "binding/world.h"

/* (world) -> how many contacts wait for delivery */
static int waiting(lua_State *L)
{
    lua_pushinteger(L, (lua_Integer)carom_world_waiting(binding_world(L)));
    return 1;
}

/* (world, body or nil, how many contacts waited before its update) */
static int begin_own_contacts(lua_State *L)
{
    carom_world *world = binding_world(L);
    size_t before = binding_unsigned(L, 3);
    luaL_argcheck(L, before <= carom_world_waiting(world), 3, "more than are waiting");
    binding_need(L, carom_body_begin_contacts(world, binding_body(L, 2, world), before));
    return 0;
}

/* (world, how many more timed calls it must have room for) */
static int reserve_calls(lua_State *L)
{
    binding_need(L, carom_world_reserve_calls(binding_world(L), binding_unsigned(L, 2)));
    return 0;
}

const luaL_Reg schedule_functions[] = {{"waiting", waiting},
                                       {"begin_own_contacts", begin_own_contacts},
                                       {"reserve_calls", reserve_calls},
                                       {NULL, NULL}};
