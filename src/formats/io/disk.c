/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the C library reads these. */
#define _XOPEN_SOURCE 700
#define _FILE_OFFSET_BITS 64
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

#include "formats/io/disk.h"

#include "formats/io/archive.h"
#include "formats/io/system.h"

#include <errno.h>

static bool read_stream(void *stream, uint64_t offset, void *into, size_t length)
{
    return disk_seek(stream, (int64_t)offset, SEEK_SET) >= 0 && fread(into, 1, length, stream) == length;
}

bool disk_extract(const char *path, Span name, OwnedBytes *member, carom_error *error)
{
    FILE *stream = system_open_stream(path, "rb");
    if (!stream)
        return error_set(error, "%s", strerror(errno));
    int64_t size = disk_seek(stream, 0, SEEK_END);
    Archive archive = {read_stream, stream, size < 0 ? 0 : (uint64_t)size};
    bool extracted = archive_extract(&archive, name, member, error);
    (void)fclose(stream);
    return extracted;
}

int64_t disk_seek(FILE *stream, int64_t offset, int from)
{
    return fseeko(stream, (off_t)offset, from) == 0 ? ftello(stream) : -1;
}
