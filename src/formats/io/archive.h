/* Takes one member out of a Quake .pak or a zip file (.pk3). Only the directory and that member are read. */
#ifndef CAROM_IO_ARCHIVE_H
#define CAROM_IO_ARCHIVE_H

#include "formats/builder.h"

enum { ARCHIVE_MEMBER_LIMIT = 256 << 20, ARCHIVE_DIRECTORY_LIMIT = 64 << 20 };

/* `read` is only asked for bytes below `size`. */
typedef struct {
    bool (*read)(void *source, uint64_t offset, void *into, size_t length);
    void *source;
    uint64_t size;
} Archive;

typedef struct {
    unsigned char *bytes;
    size_t length;
} ArchiveMember;

/* A member spelled exactly as `name` is preferred to one that differs in case or in the lean of its
 * slashes. Free the member's bytes with memory_free, also after a failure. */
bool archive_extract(const Archive *archive, Span name, ArchiveMember *member, carom_error *error);

#endif
