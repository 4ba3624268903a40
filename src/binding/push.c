/* Moving a body that pushes and carries others. */
#include "mover/push.h"

#include "binding/world.h"

enum { NUMBERS_A_BODY = 8 };

static void push_poses(lua_State *L, const carom_world *world, const PushedList *pushed)
{
    lua_createtable(L, (int)pushed->count * NUMBERS_A_BODY, 0);
    int count = 0;
    for (size_t i = 0; i < pushed->count; i++) {
        const Pose *pose = &world_body(world, pushed->items[i].body)->pose;
        if (pose_equal(pose, &pushed->items[i].origin))
            continue;
        lua_pushinteger(L, pushed->items[i].body);
        binding_push_vec(L, pose->position);
        binding_push_quat(L, pose->rotation);
        for (int number = NUMBERS_A_BODY; number > 0; number--)
            lua_rawseti(L, -1 - number, count + number);
        count += NUMBERS_A_BODY;
    }
}

/* (world, body, reach, displacement, turn, belt) -> a flat list of the slot, position and rotation of each
 * body that has moved; the slot of the blocker, or -1; false if memory ran out */
static int push(lua_State *L)
{
    Subject s = binding_subject(L);
    Push wanted = {binding_vec(L, 4), binding_quat(L, 7), binding_vec(L, 11), luaL_checknumber(L, 3)};
    PushedList *pushed = binding_push_array(L);
    carom_body blocker;
    bool complete = body_push(s.world, s.body, wanted, pushed, &blocker);
    push_poses(L, s.world, pushed);
    ARRAY_FREE(*pushed);
    lua_pushinteger(L, blocker);
    lua_pushboolean(L, complete);
    return 3;
}

const luaL_Reg push_functions[] = {{"body_push", push}, {NULL, NULL}};
