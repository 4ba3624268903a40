/* Writing a file all or nothing. */
#ifndef CAROM_IO_REPLACE_H
#define CAROM_IO_REPLACE_H

#include "base/error.h"

/* Writes a new file beside the one at `path`, which then takes its name and its permissions. After a failure
 * the former file is as it was. A link is followed. A device or a pipe has no former contents, and is just
 * written to. */
bool replace_file(const char *path, const char *bytes, size_t size, carom_error *error);

/* Writes a file under a name that nothing has yet. A failure leaves none. */
bool create_file(const char *path, const char *bytes, size_t size, carom_error *error);

#endif
