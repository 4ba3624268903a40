/* An open file, for lua/carom/stream.lua. It cannot be one of Lua's own: on Windows, the program may have
 * another C runtime than this module. Each function gives nil and the cause if it fails. */
#include "binding/map.h"
#include "formats/io/disk.h"
#include "formats/io/system.h"

#include <errno.h>

static void destroy(void *stream)
{
    (void)fclose(stream);
}

static const HandleType stream_handle = {"file", destroy};

static int push_outcome(lua_State *L, bool succeeded)
{
    if (!succeeded)
        return binding_push_failure(L, strerror(errno));
    lua_pushboolean(L, true);
    return 1;
}

/* (path, mode) -> stream */
static int stream_open(lua_State *L)
{
    const char *path = luaL_checkstring(L, 1), *mode = luaL_checkstring(L, 2);
    Handle *handle = handle_push(L, &stream_handle);
    handle->object = system_open_stream(path, mode);
    return handle->object ? 1 : push_outcome(L, false);
}

/* (stream, count) -> up to that many bytes, or nil at the end */
static int stream_read(lua_State *L)
{
    FILE *stream = handle_check(L, 1, &stream_handle);
    size_t wanted = (size_t)luaL_checkinteger(L, 2);
    char *bytes = lua_newuserdata(L, wanted);
    size_t count = fread(bytes, 1, wanted, stream);
    if (ferror(stream))
        return push_outcome(L, false);
    if (count == 0 && wanted > 0)
        lua_pushnil(L);
    else
        lua_pushlstring(L, bytes, count);
    return 1;
}

/* (stream, "set" | "end" [, offset]) -> position */
static int stream_seek(lua_State *L)
{
    static const char *const starts[] = {"set", "end", NULL};
    FILE *stream = handle_check(L, 1, &stream_handle);
    int from = luaL_checkoption(L, 2, NULL, starts) == 0 ? SEEK_SET : SEEK_END;
    int64_t position = disk_seek(stream, luaL_optinteger(L, 3, 0), from);
    if (position < 0)
        return push_outcome(L, false);
    lua_pushinteger(L, (lua_Integer)position);
    return 1;
}

/* (stream, bytes) -> true */
static int stream_write(lua_State *L)
{
    size_t size;
    const char *bytes = luaL_checklstring(L, 2, &size);
    return push_outcome(L, fwrite(bytes, 1, size, handle_check(L, 1, &stream_handle)) == size);
}

/* (stream) -> true */
static int stream_flush(lua_State *L)
{
    return push_outcome(L, fflush(handle_check(L, 1, &stream_handle)) == 0);
}

/* (stream) -> true */
static int stream_close(lua_State *L)
{
    FILE *stream = handle_check(L, 1, &stream_handle);
    Handle *handle = lua_touserdata(L, 1);
    handle->object = NULL;
    return push_outcome(L, fclose(stream) == 0);
}

/* (stream) -> boolean */
static int stream_is_open(lua_State *L)
{
    lua_pushboolean(L, handle_test(L, 1, &stream_handle) != NULL);
    return 1;
}

const luaL_Reg stream_functions[] = {{"stream_open", stream_open},       {"stream_read", stream_read},
                                     {"stream_seek", stream_seek},       {"stream_write", stream_write},
                                     {"stream_flush", stream_flush},     {"stream_close", stream_close},
                                     {"stream_is_open", stream_is_open}, {NULL, NULL}};
