/* The file system calls that Lua's io library lacks. */
#include "binding/map.h"
#include "formats/io/disk.h"
#include "formats/io/replace.h"

/* (path, name) -> bytes | nil, message */
static int archive_read(lua_State *L)
{
    const char *path = luaL_checkstring(L, 1);
    Span name = binding_span(L, 2);
    carom_error error;
    bool extracted = disk_extract(path, name, binding_hold_bytes(L), &error);
    return binding_push_held_bytes(L, extracted, &error);
}

/* (path) -> "file" | "folder" | "special", size, the absolute path without links | nil, message */
static int path_inspect(lua_State *L)
{
    DiskEntry entry;
    carom_error error;
    if (!disk_inspect(luaL_checkstring(L, 1), &entry, &error))
        return binding_push_failure(L, error.message);
    lua_pushstring(L, entry.kind);
    lua_pushnumber(L, (lua_Number)entry.size);
    lua_pushstring(L, entry.is_resolved ? entry.resolved : NULL);
    return 3;
}

/* (path) -> true | nil, message */
static int make_folder(lua_State *L)
{
    carom_error error;
    if (!disk_make_folder(luaL_checkstring(L, 1), &error))
        return binding_push_failure(L, error.message);
    lua_pushboolean(L, true);
    return 1;
}

/* (path, bytes) -> true | nil, message */
static int file_replace(lua_State *L)
{
    size_t size;
    const char *path = luaL_checkstring(L, 1), *bytes = luaL_checklstring(L, 2, &size);
    carom_error error;
    if (!replace_file(path, bytes, size, &error))
        return binding_push_failure(L, error.message);
    lua_pushboolean(L, true);
    return 1;
}

const luaL_Reg archive_functions[] = {{"archive_read", archive_read},
                                      {"path_inspect", path_inspect},
                                      {"make_folder", make_folder},
                                      {"file_replace", file_replace},
                                      {NULL, NULL}};
