/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the C library reads these. */
#define _XOPEN_SOURCE 700
#define _FILE_OFFSET_BITS 64
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

#include "formats/io/disk.h"

#include "formats/io/archive.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#ifdef _WIN32
#include <direct.h>
#define mkdir(path, mode) _mkdir(path)
#define realpath(path, resolved) _fullpath(resolved, path, PATH_MAX)
#endif

_Static_assert(DISK_PATH_ROOM >= PATH_MAX, "realpath writes up to PATH_MAX bytes");

static bool read_stream(void *stream, uint64_t offset, void *into, size_t length)
{
    return fseeko(stream, (off_t)offset, SEEK_SET) == 0 && fread(into, 1, length, stream) == length;
}

bool disk_extract(const char *path, Span name, OwnedBytes *member, carom_error *error)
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

bool disk_make_folder(const char *path, carom_error *error)
{
    return mkdir(path, 0777) == 0 || error_set(error, "%s", strerror(errno));
}

bool disk_inspect(const char *path, DiskEntry *entry, carom_error *error)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return error_set(error, "%s", strerror(errno));
    entry->kind = S_ISREG(status.st_mode) ? "file" : S_ISDIR(status.st_mode) ? "folder" : "special";
    entry->size = (uint64_t)status.st_size;
    entry->is_resolved = realpath(path, entry->resolved) != NULL;
    return true;
}
