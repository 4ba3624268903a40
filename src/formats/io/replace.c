/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the C library reads these. */
#define _XOPEN_SOURCE 700
#define _FILE_OFFSET_BITS 64
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

#include "formats/io/replace.h"

#include "formats/io/system.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { PATH_ROOM = SYSTEM_PATH_ROOM + 32, MOST_NAMES = 1000, LARGEST_WRITE = 1 << 30 };

static bool write_all(int file, const char *bytes, size_t size)
{
    while (size) {
        ssize_t written = write(file, bytes, size < LARGEST_WRITE ? size : LARGEST_WRITE);
        if (written < 0 && errno != EINTR)
            return false;
        if (written > 0) {
            bytes += written;
            size -= (size_t)written;
        }
    }
    return true;
}

static bool check(bool succeeded, carom_error *error)
{
    return succeeded || error_set(error, "%s", strerror(errno));
}

/* Closes the file in any case. */
static bool fill(int file, const char *bytes, size_t size, bool to_disk, carom_error *error)
{
    if (!check(file >= 0, error))
        return false;
    bool written = check(write_all(file, bytes, size) && (!to_disk || system_sync(file)), error);
    bool closed = close(file) == 0;
    return written && check(closed, error);
}

/* Makes a file in the folder of `path`, under a name that no other has. */
static int create_beside(const char *path, char name[PATH_ROOM])
{
    int folder = (int)strlen(path);
    while (folder > 0 && path[folder - 1] != '/' && path[folder - 1] != '\\')
        folder--;
    for (int number = 0; number < MOST_NAMES; number++) {
        if (snprintf(name, PATH_ROOM, "%.*s.carom-%d-%d", folder, path, (int)getpid(), number) >= PATH_ROOM) {
            errno = ENAMETOOLONG;
            break;
        }
        int file = system_open(name, O_WRONLY | O_CREAT | O_EXCL);
        if (file >= 0 || errno != EEXIST)
            return file;
    }
    return -1;
}

static bool write_beside(const char *path, const SystemEntry *former, const char *bytes, size_t size,
                         carom_error *error)
{
    char name[PATH_ROOM];
    int file = create_beside(path, name);
    if (!check(file >= 0, error))
        return false;
    /* Some file systems have no permissions, so a refusal is no reason to stop. */
    if (former)
        (void)system_set_permissions(name, former->permissions);
    if (fill(file, bytes, size, true, error) && check(system_move(name, path), error))
        return true;
    (void)system_remove(name);
    return false;
}

bool replace_file(const char *path, const char *bytes, size_t size, carom_error *error)
{
    SystemEntry former;
    if (!system_name_is_taken(path))
        return check(errno == ENOENT, error) && write_beside(path, NULL, bytes, size, error);
    if (system_inspect(path, &former) && former.kind == ENTRY_FILE && former.is_resolved)
        return check(system_may_write(path), error) &&
               write_beside(former.resolved, &former, bytes, size, error);
    return fill(system_open(path, O_WRONLY | O_CREAT | O_TRUNC), bytes, size, false, error);
}

bool create_file(const char *path, const char *bytes, size_t size, carom_error *error)
{
    int file = system_open(path, O_WRONLY | O_CREAT | O_EXCL);
    if (fill(file, bytes, size, false, error))
        return true;
    if (file >= 0)
        (void)system_remove(path);
    return false;
}
