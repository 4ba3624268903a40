/* The file system calls that Lua's io library lacks. */
#include "binding/map.h"
#include "formats/io/disk.h"
#include "formats/io/replace.h"
#include "formats/io/system.h"

#include <errno.h>
#include <zlib.h>

/* (path, name) -> bytes | nil, message */
static int archive_read(lua_State *L)
{
    const char *path = luaL_checkstring(L, 1);
    Span name = binding_span(L, 2);
    carom_error error;
    bool extracted = disk_extract(path, name, binding_hold_bytes(L), &error);
    return binding_push_held_bytes(L, extracted, &error);
}

/* (bytes) -> the bytes in zlib's format, their CRC-32 */
static int archive_deflate(lua_State *L)
{
    size_t size;
    const Bytef *bytes = (const Bytef *)luaL_checklstring(L, 1, &size);
    luaL_argcheck(L, size <= INT32_MAX, 1, "too large");
    uLong room = compressBound((uLong)size);
    Bytef *packed = lua_newuserdata(L, room);
    binding_need(L, compress(packed, &room, bytes, (uLong)size) == Z_OK);
    lua_pushlstring(L, (const char *)packed, room);
    lua_pushnumber(L, (lua_Number)crc32(0, bytes, (uInt)size));
    return 2;
}

static int push_outcome(lua_State *L, bool succeeded, const char *cause)
{
    if (!succeeded)
        return binding_push_failure(L, cause ? cause : strerror(errno));
    lua_pushboolean(L, true);
    return 1;
}

/* (path) -> "file" | "folder" | "special", size, the absolute path without links | nil, message */
static int path_inspect(lua_State *L)
{
    static const char *const kinds[] = {
        [ENTRY_FILE] = "file", [ENTRY_FOLDER] = "folder", [ENTRY_SPECIAL] = "special"};
    SystemEntry entry;
    if (!system_inspect(luaL_checkstring(L, 1), &entry))
        return binding_push_failure(L, strerror(errno));
    lua_pushstring(L, kinds[entry.kind]);
    lua_pushnumber(L, (lua_Number)entry.size);
    lua_pushstring(L, entry.is_resolved ? entry.resolved : NULL);
    return 3;
}

/* (path) -> boolean */
static int path_is_taken(lua_State *L)
{
    lua_pushboolean(L, system_name_is_taken(luaL_checkstring(L, 1)));
    return 1;
}

/* (path) -> true | nil, message */
static int make_folder(lua_State *L)
{
    return push_outcome(L, system_make_folder(luaL_checkstring(L, 1)), NULL);
}

/* (path) -> true | nil, message */
static int make_executable(lua_State *L)
{
    return push_outcome(L, system_set_permissions(luaL_checkstring(L, 1), 0755), NULL);
}

/* (path) -> true | nil, message */
static int file_remove(lua_State *L)
{
    return push_outcome(L, system_remove(luaL_checkstring(L, 1)), NULL);
}

/* (path, bytes) -> true | nil, message */
static int file_replace(lua_State *L)
{
    size_t size;
    const char *path = luaL_checkstring(L, 1), *bytes = luaL_checklstring(L, 2, &size);
    carom_error error;
    return push_outcome(L, replace_file(path, bytes, size, &error), error.message);
}

/* (path, bytes) -> true | nil, message */
static int file_create(lua_State *L)
{
    size_t size;
    const char *path = luaL_checkstring(L, 1), *bytes = luaL_checklstring(L, 2, &size);
    carom_error error;
    return push_outcome(L, create_file(path, bytes, size, &error), error.message);
}

static void append_name(void *L, const char *name)
{
    lua_pushstring(L, name);
    lua_rawseti(L, -2, (int)lua_rawlen(L, -2) + 1);
}

/* (path) -> names | nil, message */
static int folder_list(lua_State *L)
{
    const char *path = luaL_checkstring(L, 1);
    lua_newtable(L);
    return system_list(path, append_name, L) ? 1 : binding_push_failure(L, strerror(errno));
}

/* () -> the words of the command line on Windows; elsewhere, none */
static int command_line(lua_State *L)
{
    lua_newtable(L);
    system_command_line(append_name, L);
    return 1;
}

const luaL_Reg archive_functions[] = {{"archive_read", archive_read}, {"archive_deflate", archive_deflate},
                                      {"path_inspect", path_inspect}, {"path_is_taken", path_is_taken},
                                      {"make_folder", make_folder},   {"make_executable", make_executable},
                                      {"file_remove", file_remove},   {"file_replace", file_replace},
                                      {"file_create", file_create},   {"folder_list", folder_list},
                                      {"command_line", command_line}, {NULL, NULL}};
