#include "binding/values.h"

const char vector_tag = 'v', result_tag = 'r';

/* Pushes the metatable that `define` has stored for a tag. */
static void push_metatable(lua_State *L, const char *tag)
{
#if LUA_VERSION_NUM < 502
    lua_pushlightuserdata(L, (void *)tag);
    lua_rawget(L, LUA_REGISTRYINDEX);
#else
    lua_rawgetp(L, LUA_REGISTRYINDEX, tag);
#endif
}

int vector_push(lua_State *L, Vec value)
{
#if LUA_VERSION_NUM < 504
    Vector *vector = lua_newuserdata(L, sizeof *vector);
#else
    Vector *vector = lua_newuserdatauv(L, sizeof *vector, 0);
#endif
    *vector = (Vector){&vector_tag, value};
    push_metatable(L, &vector_tag);
    lua_setmetatable(L, -2);
    return 1;
}

static int vector_new(lua_State *L)
{
    return vector_push(L, binding_vec(L, 1));
}

/* (list, the count of its items, the bytes of an array of vectors) -> the new count */
static int append_vectors(lua_State *L)
{
    size_t size;
    luaL_checktype(L, 1, LUA_TTABLE);
    int count = (int)luaL_checkinteger(L, 2);
    const char *bytes = luaL_checklstring(L, 3, &size);
    for (size_t at = 0; at + sizeof(Vec) <= size; at += sizeof(Vec)) {
        Vec value;
        memcpy(&value, bytes + at, sizeof value);
        vector_push(L, value);
        lua_rawseti(L, 1, ++count);
    }
    lua_pushinteger(L, count);
    return 1;
}

/* (value) -> x, y, z, or nothing if it is not a vector */
static int vector_parts(lua_State *L)
{
    const Vector *vector = value_test(L, 1, &vector_tag, sizeof *vector);
    return vector ? binding_push_vec(L, vector->value) : 0;
}

static int push_method(lua_State *L)
{
    lua_pushvalue(L, 2);
    lua_rawget(L, lua_upvalueindex(1));
    return 1;
}

static int vector_index(lua_State *L)
{
    const Vector *vector = value_test(L, 1, &vector_tag, sizeof *vector);
    size_t length = 0;
    const char *key = lua_tolstring(L, 2, &length);
    if (!vector || length != 1 || key[0] < 'x' || key[0] > 'z')
        return push_method(L);
    lua_pushnumber(L, vec_at(vector->value, key[0] - 'x'));
    return 1;
}

carom_hit *result_push(lua_State *L, int into)
{
    if (into && !lua_isnoneornil(L, into)) {
        Result *former = value_test(L, into, &result_tag, sizeof *former);
        luaL_argcheck(L, former != NULL, into, "not a trace result");
        lua_pushvalue(L, into);
        return &former->hit;
    }
    Result *result = lua_newuserdata(L, sizeof *result);
    *result = (Result){&result_tag, {.body = -1}};
    push_metatable(L, &result_tag);
    lua_setmetatable(L, -2);
    return &result->hit;
}

void result_finish(lua_State *L, int world, const carom_hit *hit)
{
    if (hit->body < 0)
        return;
    lua_getuservalue(L, world);
    lua_rawgeti(L, -1, hit->body + 1);
    lua_setuservalue(L, -3);
    lua_pop(L, 1);
}

void results_push(lua_State *L, int world, const carom_hit *hits, size_t count)
{
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        *result_push(L, 0) = hits[i];
        result_finish(L, world, &hits[i]);
        lua_rawseti(L, -2, (int)i + 1);
    }
}

static int is_result(lua_State *L)
{
    lua_pushboolean(L, value_test(L, 1, &result_tag, sizeof(Result)) != NULL);
    return 1;
}

static int push_flag(lua_State *L, bool flag)
{
    lua_pushboolean(L, flag);
    return 1;
}

/* Pushes the entity that was hit, or else the name of its surface. Gives how many values that is. */
static int push_owner(lua_State *L, const carom_hit *hit, bool surface)
{
    if (hit->body < 0 || (surface && !hit->surface))
        return 0;
    lua_getuservalue(L, 1);
    lua_rawgeti(L, -1, surface ? 2 : 1);
    if (surface && lua_istable(L, -1))
        lua_rawgeti(L, -1, (int)hit->surface);
    return 1;
}

enum {
    HIT = 1,
    FRACTION,
    POSITION,
    NORMAL,
    POINT,
    VELOCITY,
    ENTITY,
    SURFACE,
    CONTENTS,
    START_SOLID,
    ALL_SOLID,
    PIECE
};

static const char *const result_fields[] = {"hit",      "fraction",    "position",  "normal",
                                            "point",    "velocity",    "entity",    "surface",
                                            "contents", "start_solid", "all_solid", "piece"};

/* The table of methods also maps each field's name to its number. */
static int result_index(lua_State *L)
{
    const Result *result = value_test(L, 1, &result_tag, sizeof *result);
    luaL_argcheck(L, result != NULL, 1, "not a trace result");
    const carom_hit *hit = &result->hit;
    push_method(L);
    switch (lua_tointeger(L, -1)) {
    case HIT:
        return push_flag(L, hit->hit);
    case FRACTION:
        lua_pushnumber(L, hit->fraction);
        return 1;
    case POSITION:
        return vector_push(L, hit->position);
    case NORMAL:
        return vector_push(L, hit->normal);
    case POINT:
        return vector_push(L, hit->point);
    case VELOCITY:
        return hit->moved ? vector_push(L, hit->velocity) : 0;
    case ENTITY:
        return push_owner(L, hit, false);
    case SURFACE:
        return push_owner(L, hit, true);
    case CONTENTS:
        lua_pushinteger(L, hit->contents);
        return 1;
    case START_SOLID:
        return push_flag(L, hit->start_solid);
    case ALL_SOLID:
        return push_flag(L, hit->all_solid);
    case PIECE:
        lua_pushinteger(L, hit->piece);
        return hit->piece != 0;
    default:
        return 1;
    }
}

/* (value) -> fraction, position and normal, or nothing if it is not a result */
static int result_parts(lua_State *L)
{
    const Result *result = value_test(L, 1, &result_tag, sizeof *result);
    if (!result)
        return 0;
    lua_pushnumber(L, result->hit.fraction);
    binding_push_vec(L, result->hit.position);
    return 4 + binding_push_vec(L, result->hit.normal);
}

/* (metatable, methods): gives the metatable its `__index`, and stores it in the registry under the tag. */
static int define(lua_State *L, const char *tag, lua_CFunction index)
{
    lua_settop(L, 2);
    lua_pushcclosure(L, index, 1);
    lua_setfield(L, 1, "__index");
    lua_pushlightuserdata(L, (void *)tag);
    lua_insert(L, 1);
    lua_rawset(L, LUA_REGISTRYINDEX);
    return 0;
}

static int define_vectors(lua_State *L)
{
    return define(L, &vector_tag, vector_index);
}

static int define_results(lua_State *L)
{
    for (size_t i = 0; i < COUNT_OF(result_fields); i++) {
        lua_pushinteger(L, HIT + (lua_Integer)i);
        lua_setfield(L, 2, result_fields[i]);
    }
    return define(L, &result_tag, result_index);
}

const luaL_Reg value_functions[] = {{"define_vectors", define_vectors}, {"vector_new", vector_new},
                                    {"append_vectors", append_vectors}, {"vector_parts", vector_parts},
                                    {"define_results", define_results}, {"is_result", is_result},
                                    {"result_parts", result_parts},     {NULL, NULL}};
