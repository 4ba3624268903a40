/* The scheduler's calls. */
#include "binding/values.h"
#include "binding/world.h"

static carom_world *world_of(lua_State *L)
{
    return handle_check(L, 1, &world_handle);
}

static int set_flags(lua_State *L)
{
    Subject s = binding_subject(L);
    binding_need(L, carom_body_set_flags(s.world, s.body, binding_unsigned(L, 3)));
    return 0;
}

static int set_think(lua_State *L)
{
    Subject s = binding_subject(L);
    binding_need(L, carom_body_set_think(s.world, s.body, luaL_checknumber(L, 3)));
    return 0;
}

static int begin_tick(lua_State *L)
{
    carom_world_begin_tick(world_of(L));
    return 0;
}

static int end_tick(lua_State *L)
{
    carom_world_end_tick(world_of(L));
    return 0;
}

static int next_think(lua_State *L)
{
    lua_pushinteger(L, carom_world_next_think(world_of(L)));
    return 1;
}

static int begin_updates(lua_State *L)
{
    binding_need(L, carom_world_begin_updates(world_of(L)));
    return 0;
}

static int next_update(lua_State *L)
{
    lua_pushinteger(L, carom_world_next_update(world_of(L)));
    return 1;
}

static int begin_contacts(lua_State *L)
{
    binding_need(L, carom_world_begin_contacts(world_of(L)));
    return 0;
}

/* (world) -> kind, first id, second id, an impact's result or else the fraction; or nothing */
static int next_contact(lua_State *L)
{
    const carom_contact *contact = carom_world_next_contact(world_of(L));
    if (!contact)
        return 0;
    lua_pushinteger(L, contact->kind);
    lua_pushnumber(L, contact->ids[0]);
    lua_pushnumber(L, contact->ids[1]);
    if (contact->kind == CAROM_IMPACT) {
        *result_push(L, 0) = contact->hit;
        result_finish(L, 1, &contact->hit);
    } else {
        lua_pushnumber(L, contact->hit.fraction);
    }
    return 4;
}

static int waiting(lua_State *L)
{
    lua_pushinteger(L, (lua_Integer)carom_world_waiting(world_of(L)));
    return 1;
}

/* (world, body or nil, count that waited before) */
static int begin_own_contacts(lua_State *L)
{
    carom_world *world = world_of(L);
    size_t before = binding_unsigned(L, 3);
    luaL_argcheck(L, before <= carom_world_waiting(world), 3, "more than are waiting");
    binding_need(L, carom_body_begin_contacts(world, binding_body(L, 2, world), before));
    return 0;
}

const luaL_Reg schedule_functions[] = {{"set_flags", set_flags},
                                       {"set_think", set_think},
                                       {"begin_tick", begin_tick},
                                       {"end_tick", end_tick},
                                       {"next_think", next_think},
                                       {"begin_updates", begin_updates},
                                       {"next_update", next_update},
                                       {"begin_contacts", begin_contacts},
                                       {"next_contact", next_contact},
                                       {"waiting", waiting},
                                       {"begin_own_contacts", begin_own_contacts},
                                       {NULL, NULL}};
