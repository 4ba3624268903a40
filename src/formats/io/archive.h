/* Takes one member out of a Quake .pak or a zip file (.pk3). Only the directory and that member are read. */
#ifndef CAROM_IO_ARCHIVE_H
#define CAROM_IO_ARCHIVE_H

#include "base/error.h"
#include "formats/io/text.h"

enum { ARCHIVE_MEMBER_LIMIT = 256 << 20, ARCHIVE_DIRECTORY_LIMIT = 64 << 20 };

/* `read` is only asked for bytes below `size`. */
typedef struct {
    bool (*read)(void *source, uint64_t offset, void *into, size_t length);
    void *source;
    uint64_t size;
} Archive;

/* A member spelled exactly as `name` is preferred to one that differs in case or in the direction of its
 * slashes. */
bool archive_extract(const Archive *archive, Span name, OwnedBytes *member, carom_error *error);

#endif
