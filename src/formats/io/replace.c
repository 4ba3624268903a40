/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the C library reads these. */
#define _XOPEN_SOURCE 700
#define _FILE_OFFSET_BITS 64
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

#include "formats/io/replace.h"

#include "formats/io/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef _WIN32
#include <windows.h>

#define fsync _commit
#define lstat stat

/* There, `rename` refuses to replace a file. */
static int move_over(const char *from, const char *to)
{
    errno = EACCES;
    return MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING) ? 0 : -1;
}
#else
#define O_BINARY 0
#define move_over rename
#endif

enum { PATH_ROOM = DISK_PATH_ROOM + 32, MOST_NAMES = 1000, LARGEST_WRITE = 1 << 30, ANYONE_MAY_WRITE = 0666 };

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
    bool written = check(write_all(file, bytes, size) && (!to_disk || fsync(file) == 0), error);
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
        int file = open(name, O_WRONLY | O_CREAT | O_EXCL | O_BINARY, ANYONE_MAY_WRITE);
        if (file >= 0 || errno != EEXIST)
            return file;
    }
    return -1;
}

static bool write_beside(const char *path, const struct stat *former, const char *bytes, size_t size,
                         carom_error *error)
{
    char name[PATH_ROOM];
    int file = create_beside(path, name);
    if (!check(file >= 0, error))
        return false;
    /* Some file systems have no permissions, so a refusal is no reason to stop. */
    if (former)
        (void)chmod(name, former->st_mode & (S_IRWXU | S_IRWXG | S_IRWXO));
    if (fill(file, bytes, size, true, error) && check(move_over(name, path) == 0, error))
        return true;
    (void)remove(name);
    return false;
}

bool replace_file(const char *path, const char *bytes, size_t size, carom_error *error)
{
    struct stat former;
    DiskEntry entry;
    if (lstat(path, &former) != 0)
        return check(errno == ENOENT, error) && write_beside(path, NULL, bytes, size, error);
    if (stat(path, &former) == 0 && S_ISREG(former.st_mode) && disk_inspect(path, &entry, error) &&
        entry.is_resolved)
        return check(access(path, W_OK) == 0, error) &&
               write_beside(entry.resolved, &former, bytes, size, error);
    int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_BINARY, ANYONE_MAY_WRITE);
    return fill(file, bytes, size, false, error);
}
