/* Saving bodies and queues for a checkpoint, and putting them back. */
#include "world/checkpoint.h"

#include "binding/world.h"

static void destroy(void *saved)
{
    saved_bodies_free(saved);
    memory_free(saved);
}

static const HandleType bodies_handle = {"saved bodies", destroy};

static int new_bodies(lua_State *L)
{
    handle_push_zeroed(L, &bodies_handle, sizeof(SavedBodies));
    return 1;
}

static int new_queues(lua_State *L)
{
    handle_push_zeroed(L, &world_handle, sizeof(carom_world));
    return 1;
}

static carom_body listed_body(lua_State *L, int list, size_t index, const carom_world *world)
{
    lua_rawgeti(L, list, (int)index + 1);
    carom_body slot = binding_body(L, -1, world);
    luaL_argcheck(L, slot != NO_BODY, list, "a body is needed");
    lua_pop(L, 1);
    return slot;
}

/* (world, saved bodies [, slots, count]). Without slots it saves the same bodies as before. */
static int save_bodies(lua_State *L)
{
    const carom_world *world = binding_world(L);
    SavedBodies *saved = handle_check(L, 2, &bodies_handle);
    if (lua_istable(L, 3)) {
        binding_need(L, saved_bodies_resize(saved, binding_unsigned(L, 4)));
        for (size_t i = 0; i < saved->count; i++)
            saved->items[i].slot = listed_body(L, 3, i, world);
    }
    binding_need(L, saved_bodies_fill(saved, world));
    return 0;
}

/* (world, saved queues, list) -> count. Fills the list with the id of each removed body that a waiting
 * `leave` names. */
static int save_queues(lua_State *L)
{
    const carom_world *world = binding_world(L);
    binding_need(L, checkpoint_save_queues(handle_check(L, 2, &world_handle), world));
    luaL_checktype(L, 3, LUA_TTABLE);
    int count = 0;
    for (size_t i = 0; i < world->waiting.count; i++) {
        const carom_contact *contact = &world->waiting.items[i];
        Reference second = {(int64_t)contact->ids[1], contact->bodies[1]};
        if (contact->kind == CAROM_LEAVE && (second.body == NO_BODY || !world_resolve(world, second))) {
            lua_pushinteger(L, (lua_Integer)second.id);
            lua_rawseti(L, 3, ++count);
        }
    }
    lua_pushinteger(L, count);
    return 1;
}

/* (world, saved queues, list of saved bodies, slots that leave) */
static int rewind_world(lua_State *L)
{
    carom_world *world = binding_world(L);
    const carom_world *queues = handle_check(L, 2, &world_handle);
    SavedGroups *groups = binding_push_array(L);
    BodyList *leaving = binding_push_array(L);
    for (size_t i = 0, count = lua_rawlen(L, 3); i < count; i++) {
        lua_rawgeti(L, 3, (int)i + 1);
        const SavedBodies *saved = handle_check(L, -1, &bodies_handle);
        /* NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers */
        binding_need(L, ARRAY_PUSH(*groups, saved));
        lua_pop(L, 1);
    }
    for (size_t i = 0, count = lua_rawlen(L, 4); i < count; i++) {
        carom_body slot = listed_body(L, 4, i, world);
        binding_need(L, ARRAY_PUSH(*leaving, slot));
    }
    binding_need(L, checkpoint_rewind(world, queues, groups, leaving));
    return 0;
}

/* (world, body) -> boolean */
static int is_idle(lua_State *L)
{
    Subject s = binding_subject(L);
    lua_pushboolean(L, body_is_idle(world_body(s.world, s.body)));
    return 1;
}

const luaL_Reg checkpoint_functions[] = {{"checkpoint_new_bodies", new_bodies},
                                         {"checkpoint_new_queues", new_queues},
                                         {"checkpoint_save_bodies", save_bodies},
                                         {"checkpoint_save_queues", save_queues},
                                         {"checkpoint_rewind", rewind_world},
                                         {"body_is_idle", is_idle},
                                         {NULL, NULL}};
