/* Pools, batches and their buffers. A buffer is a userdata of nothing but doubles: the collector knows its
 * size, and LuaJIT reads and writes it directly. */
#include "world/batch.h"
#include "binding/world.h"

static void destroy_threads(void *threads)
{
    threads_destroy(threads);
}

static const HandleType threads_handle = {"pool of threads", destroy_threads};

/* (count or nil) -> handle, count; or nothing */
static int threads_new(lua_State *L)
{
    lua_Integer count = luaL_optinteger(L, 1, threads_available());
    luaL_argcheck(L, count >= 1 && count <= THREAD_LIMIT, 1, "out of range");
    Handle *handle = handle_push(L, &threads_handle);
    handle->object = threads_create((int)count);
    lua_pushinteger(L, count);
    return handle->object ? 2 : 0;
}

static int threads_close(lua_State *L)
{
    handle_check(L, 1, &threads_handle);
    handle_close(lua_touserdata(L, 1));
    return 0;
}

/* The start of a buffer argument, which must hold `count` records of that size. */
static void *records(lua_State *L, int index, size_t count, size_t size)
{
    luaL_argcheck(L, lua_type(L, index) == LUA_TUSERDATA && count <= lua_rawlen(L, index) / size, index,
                  "not a buffer of that size");
    return lua_touserdata(L, index);
}

/* (count [, buffer to copy from]) */
static int buffer_new(lua_State *L)
{
    size_t count = binding_unsigned(L, 1), old = lua_isuserdata(L, 2) ? lua_rawlen(L, 2) : 0;
    binding_need(L, count < SIZE_MAX / sizeof(double));
    size_t size = count * sizeof(double);
    void *buffer = memset(lua_newuserdata(L, size), 0, size);
    if (old)
        memcpy(buffer, lua_touserdata(L, 2), old < size ? old : size);
    return 1;
}

/* (buffer, offset, numbers...) */
static int buffer_set(lua_State *L)
{
    size_t at = binding_unsigned(L, 2);
    int count = lua_gettop(L) - 2;
    double *numbers = records(L, 1, at + (size_t)count, sizeof *numbers);
    for (int i = 0; i < count; i++)
        numbers[at + (size_t)i] = lua_tonumber(L, 3 + i);
    return 0;
}

/* (buffer, offset, count) -> numbers */
static int buffer_get(lua_State *L)
{
    size_t at = binding_unsigned(L, 2), count = binding_unsigned(L, 3);
    luaL_argcheck(L, count <= LUA_MINSTACK, 3, "too many");
    const double *numbers = records(L, 1, at + count, sizeof *numbers);
    for (size_t i = 0; i < count; i++)
        lua_pushnumber(L, numbers[at + i]);
    return (int)count;
}

/* (the five arguments of a query, pool or nil, count, lines, hits) -> how many hit */
static int trace(lua_State *L)
{
    Query query;
    binding_query(L, &query);
    size_t count = binding_unsigned(L, 7);
    size_t found =
        batch_trace(handle_optional(L, 6, &threads_handle), &query, records(L, 8, count, sizeof(BatchLine)),
                    records(L, 9, count, sizeof(BatchHit)), count);
    lua_pushinteger(L, (lua_Integer)found);
    return 1;
}

/* (the five arguments of a query, pool or nil, count, boxes, contents) -> how many overlap */
static int overlap(lua_State *L)
{
    Query query;
    binding_query(L, &query);
    size_t count = binding_unsigned(L, 7);
    size_t found =
        batch_overlap(handle_optional(L, 6, &threads_handle), &query, records(L, 8, count, sizeof(BatchBox)),
                      records(L, 9, count, sizeof(double)), count);
    lua_pushinteger(L, (lua_Integer)found);
    return 1;
}

/* (pool or nil, count, boxes, other boxes, answers) -> how many intersect */
static int intersect(lua_State *L)
{
    size_t count = binding_unsigned(L, 2);
    size_t found =
        batch_intersect(handle_optional(L, 1, &threads_handle), records(L, 3, count, sizeof(BatchBox)),
                        records(L, 4, count, sizeof(BatchBox)), records(L, 5, count, sizeof(double)), count);
    lua_pushinteger(L, (lua_Integer)found);
    return 1;
}

const luaL_Reg batch_functions[] = {
    {"threads_new", threads_new}, {"threads_close", threads_close}, {"buffer_new", buffer_new},
    {"buffer_set", buffer_set},   {"buffer_get", buffer_get},       {"batch_trace", trace},
    {"batch_overlap", overlap},   {"batch_intersect", intersect},   {NULL, NULL}};
