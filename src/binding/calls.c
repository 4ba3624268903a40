/* A Lua C function for each row of call_table.h. */
#include "binding/call_kinds.h"
#include "binding/call_table.h"
#include "binding/filter.h"
#include "binding/record.h"
#include "binding/values.h"
#include "binding/world.h"

/* How far a call has read its arguments. Everything that takes it is inlined, so `next` is a constant. */
typedef struct {
    lua_State *L;
    int next;
    carom_world *world;
    int number_count;
} Call;

/* The place on the stack of the world's handle. */
enum { WORLD_INDEX = 1 };

INLINE carom_world *read_world(Call *call)
{
    call->world = handle_check(call->L, call->next++, &world_handle);
    return call->world;
}

INLINE carom_body read_body_or_none(Call *call)
{
    return binding_body(call->L, call->next++, call->world);
}

INLINE carom_body read_body(Call *call)
{
    carom_body body = read_body_or_none(call);
    luaL_argcheck(call->L, body != NO_BODY, call->next - 1, "a body is needed");
    return body;
}

INLINE const carom_shape *read_shape(Call *call)
{
    return binding_convex_shape(call->L, call->next++);
}

INLINE const carom_filter *read_filter(Call *call)
{
    return binding_filter(call->L, call->next++);
}

INLINE uint32_t read_bits(Call *call)
{
    return binding_unsigned(call->L, call->next++);
}

INLINE int32_t read_integer(Call *call)
{
    return (int32_t)luaL_checkinteger(call->L, call->next++);
}

INLINE double read_number(Call *call)
{
    return luaL_checknumber(call->L, call->next++);
}

INLINE Vec read_vec(Call *call)
{
    double x = read_number(call), y = read_number(call), z = read_number(call);
    return vec(x, y, z);
}

INLINE Quat read_quat(Call *call)
{
    Vec axis = read_vec(call);
    return (Quat){axis.x, axis.y, axis.z, read_number(call)};
}

INLINE void *read_record(Call *call, RecordId id)
{
    return record_check(call->L, call->next++, id);
}

/* Leaves the result on top of the stack, where `push_hit` finds it. */
INLINE carom_hit *read_into(Call *call)
{
    return result_push(call->L, call->next++);
}

/* Each `push` gives the count of values that it adds to the call's results. */
INLINE int push_hit(lua_State *L, const carom_hit *hit)
{
    result_finish(L, WORLD_INDEX, hit);
    return 1;
}

INLINE int push_numbers(lua_State *L, const double *numbers, int count)
{
    for (int i = 0; i < count; i++)
        lua_pushnumber(L, numbers[i]);
    return count;
}

INLINE int push_slide(lua_State *L, const carom_slide *slide)
{
    results_push(L, WORLD_INDEX, slide->hits, (size_t)slide->count);
    return 1 + binding_push_vec(L, slide->position);
}

INLINE int push_integer(lua_State *L, lua_Integer value)
{
    lua_pushinteger(L, value);
    return 1;
}

INLINE int push_outcome(lua_State *L, int outcome)
{
    binding_need(L, outcome);
    return push_integer(L, outcome);
}

INLINE int push_number(lua_State *L, double value)
{
    lua_pushnumber(L, value);
    return 1;
}

INLINE int push_contact(lua_State *L, const carom_contact *contact)
{
    if (!contact)
        return 0;
    lua_pushinteger(L, contact->kind);
    lua_pushnumber(L, contact->ids[0]);
    lua_pushnumber(L, contact->ids[1]);
    if (contact->kind == CAROM_IMPACT) {
        *result_push(L, 0) = contact->hit;
        result_finish(L, WORLD_INDEX, &contact->hit);
    } else {
        lua_pushnumber(L, contact->hit.fraction);
    }
    return 4;
}

/* The three steps for an argument, which is held in the variable `argumentN`. */
#define READ(context, n, kind) __auto_type argument##n = WITH_COLUMNS(READ_COLUMN, ARGUMENT_##kind);
#define PASS(context, n, kind) , WITH_COLUMNS(PASS_COLUMN, argument##n, ARGUMENT_##kind)
#define PUSH(context, n, kind) count += WITH_COLUMNS(PUSH_COLUMN, argument##n, ARGUMENT_##kind);
#define READ_COLUMN(types, read, pass, push) read
#define PASS_COLUMN(value, types, read, pass, push) pass(value)
#define PUSH_COLUMN(value, types, read, pass, push) push(L, value)

/* The two steps for the result. */
#define TAKE_COLUMN(value, type, take, push) take(value)
#define GIVE_COLUMN(type, take, push) push

#define DEFINE_CALL(name, function, result, ...)                                          \
    static int call_##name(lua_State *L)                                                  \
    {                                                                                     \
        Call call = {L, 1, NULL, 0};                                                      \
        carom_slide slide_output __attribute__((unused));                                 \
        int count = 0;                                                                    \
        FOR_EACH(READ, , __VA_ARGS__)                                                     \
        WITH_COLUMNS(TAKE_COLUMN, function(LIST_OF(PASS, __VA_ARGS__)), RESULT_##result); \
        FOR_EACH(PUSH, , __VA_ARGS__)                                                     \
        return count + WITH_COLUMNS(GIVE_COLUMN, RESULT_##result);                        \
    }

CALL_TABLE(DEFINE_CALL)

#define REGISTER_CALL(name, ...) {#name, call_##name},

const luaL_Reg call_functions[] = {CALL_TABLE(REGISTER_CALL){NULL, NULL}};
