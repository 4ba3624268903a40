/* What reading maps needs of the file system and Lua's io library lacks: archives, and where a path leads. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the C library reads these. */
#define _XOPEN_SOURCE 700
#define _FILE_OFFSET_BITS 64
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

#include "binding/binding.h"
#include "formats/io/archive.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#ifdef _WIN32
#define realpath(path, resolved) _fullpath(resolved, path, PATH_MAX)
#endif

static void member_destroy(void *member)
{
    memory_free(((ArchiveMember *)member)->bytes);
    memory_free(member);
}

static const HandleType member_handle = {"archive member", member_destroy};

static bool read_stream(void *stream, uint64_t offset, void *into, size_t length)
{
    return fseeko(stream, (off_t)offset, SEEK_SET) == 0 && fread(into, 1, length, stream) == length;
}

static bool extract(const char *path, Span name, ArchiveMember *member, carom_error *error)
{
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return error_set(error, "%s", strerror(errno));
    off_t size = fseeko(stream, 0, SEEK_END) == 0 ? ftello(stream) : -1;
    Archive archive = {read_stream, stream, size < 0 ? 0 : (uint64_t)size};
    bool extracted = archive_extract(&archive, name, member, error);
    (void)fclose(stream);
    return extracted;
}

static int push_failure(lua_State *L, const char *message)
{
    lua_pushnil(L);
    lua_pushstring(L, message);
    return 2;
}

/* (path, name) -> bytes | nil, message */
static int archive_read(lua_State *L)
{
    const char *path = luaL_checkstring(L, 1);
    Span name;
    name.bytes = luaL_checklstring(L, 2, &name.length);
    ArchiveMember *member = handle_push_zeroed(L, &member_handle, sizeof *member);
    Handle *owner = lua_touserdata(L, -1);
    carom_error error;
    bool extracted = extract(path, name, member, &error);
    if (extracted)
        lua_pushlstring(L, (const char *)member->bytes, member->length);
    handle_close(owner);
    return extracted ? 1 : push_failure(L, error.message);
}

/* (path) -> "file" | "folder" | "special", size, the absolute path without links | nil, message */
static int path_inspect(lua_State *L)
{
    const char *path = luaL_checkstring(L, 1);
    struct stat status;
    if (stat(path, &status) != 0)
        return push_failure(L, strerror(errno));
    char resolved[PATH_MAX];
    lua_pushstring(L, S_ISREG(status.st_mode) ? "file" : S_ISDIR(status.st_mode) ? "folder" : "special");
    lua_pushnumber(L, (lua_Number)status.st_size);
    lua_pushstring(L, realpath(path, resolved));
    return 3;
}

const luaL_Reg archive_functions[] = {
    {"archive_read", archive_read}, {"path_inspect", path_inspect}, {NULL, NULL}};
