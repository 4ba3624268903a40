/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the C library reads these. */
#define _XOPEN_SOURCE 700
#define _FILE_OFFSET_BITS 64
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

#include "formats/io/system.h"

#ifndef _WIN32

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

_Static_assert(SYSTEM_PATH_ROOM >= PATH_MAX, "realpath writes up to PATH_MAX bytes");

/* The user's umask narrows these. */
enum { NEW_FILE = 0666, NEW_FOLDER = 0777 };

bool system_inspect(const char *path, SystemEntry *entry)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return false;
    entry->kind = S_ISREG(status.st_mode)   ? ENTRY_FILE
                  : S_ISDIR(status.st_mode) ? ENTRY_FOLDER
                                            : ENTRY_SPECIAL;
    entry->size = (uint64_t)status.st_size;
    entry->permissions = status.st_mode & (S_IRWXU | S_IRWXG | S_IRWXO);
    entry->is_resolved = realpath(path, entry->resolved) != NULL;
    return true;
}

bool system_name_is_taken(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0;
}

bool system_may_write(const char *path)
{
    return access(path, W_OK) == 0;
}

bool system_set_permissions(const char *path, unsigned permissions)
{
    return chmod(path, (mode_t)permissions) == 0;
}

int system_open(const char *path, int flags)
{
    return open(path, flags, NEW_FILE);
}

FILE *system_open_stream(const char *path, const char *mode)
{
    return fopen(path, mode);
}

bool system_sync(int file)
{
    return fsync(file) == 0;
}

bool system_move(const char *from, const char *to)
{
    return rename(from, to) == 0;
}

bool system_remove(const char *path)
{
    return unlink(path) == 0;
}

bool system_make_folder(const char *path)
{
    return mkdir(path, NEW_FOLDER) == 0;
}

bool system_list(const char *path, NameVisitor *visit, void *context)
{
    DIR *folder = opendir(path);
    if (!folder)
        return false;
    errno = 0;
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        visit(context, entry->d_name);
        errno = 0;
    }
    int cause = errno;
    (void)closedir(folder);
    errno = cause;
    return cause == 0;
}

void system_command_line(NameVisitor *visit, void *context)
{
    (void)visit;
    (void)context;
}

#endif
