/* Reading parts of a file, which may be larger than 2 GiB. */
#ifndef CAROM_IO_DISK_H
#define CAROM_IO_DISK_H

#include "base/error.h"
#include "formats/io/text.h"

#include <stdio.h>

/* As fseek, but gives the new position, or -1. */
int64_t disk_seek(FILE *stream, int64_t offset, int from);

/* Reads the member `name` of the archive at `path`, as archive_extract does. */
bool disk_extract(const char *path, Span name, OwnedBytes *member, carom_error *error);

#endif
