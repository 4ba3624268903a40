/* What reading maps needs of the file system and Lua's io library lacks: archives, and where a path leads. */
#ifndef CAROM_IO_DISK_H
#define CAROM_IO_DISK_H

#include "base/error.h"
#include "formats/io/text.h"

enum { DISK_PATH_ROOM = 4096 };

typedef struct {
    const char *kind; /* "file", "folder" or "special" */
    uint64_t size;
    bool is_resolved; /* false where the path leads to something without a name, such as a pipe */
    char resolved[DISK_PATH_ROOM]; /* the absolute path, without links */
} DiskEntry;

bool disk_inspect(const char *path, DiskEntry *entry, carom_error *error);

/* Makes one folder, whose parent must exist. */
bool disk_make_folder(const char *path, carom_error *error);

/* Reads the member `name` of the archive at `path`, as archive_extract does. */
bool disk_extract(const char *path, Span name, OwnedBytes *member, carom_error *error);

#endif
